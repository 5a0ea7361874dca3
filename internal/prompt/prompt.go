// Package prompt writes what an agent is told.
package prompt

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// A Brief is all that goes into one prompt.
type Brief struct {
	Role     actor.Role
	Claims   []*sense.Result  // the item, if it is claims; for the adversary, those just closed
	Points   []frontier.Point // the item, if it is the frontier
	Others   []*sense.Result  // what else is unmet
	Waiting  []*sense.Result  // the counterexamples that need the item
	Carried  bool             // the checkout holds an earlier try
	InPlace  bool             // the agent works in the user's own checkout, and asks for its verdict
	Tries    []Try
	Answers  []Answer
	Pinned   []string // protected files whose edit in the checkout the owner has approved
	Boundary map[string][]string
	Runners  []sense.Advice

	// For the prover.
	Diff   string
	Echoes []string
	Vector controller.Vector
}

// A Try is an earlier turn at the same item that was not committed, or not whole.
type Try struct {
	Cycle     int
	Committed bool
	Notes     []string
}

// An Answer is the owner's reply to a question about the item.
type Answer struct {
	Question, Words    string
	Approved, Rejected bool
}

//go:embed prompt.tmpl
var source string

//go:embed prover.tmpl
var proverSource string

// What one prompt shows at most.
const (
	mostClaims = 5
	mostTries  = 4
	mostPaths  = 8
	mostOutput = 4000
	mostDiff   = 100_000
)

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("turn").Funcs(template.FuncMap{
		"line":    text.Line,
		"list":    func(items []string) string { return text.List(items, mostPaths) },
		"quoted":  func(s string) string { return text.Indent(text.Shorten(s, mostOutput), 4) },
		"first":   func(results []*sense.Result) []*sense.Result { return lo.Slice(results, 0, mostClaims) },
		"rest":    func(results []*sense.Result) []string { return sense.IDs(lo.Drop(results, mostClaims)) },
		"latest":  func(tries []Try) []Try { return tries[max(0, len(tries)-mostTries):] },
		"newest":  func(answers []Answer) []Answer { return answers[max(0, len(answers)-mostTries):] },
		"places":  places,
		"sealed":  func(c claims.Claim) bool { _, has := c.Unseen(); return has },
		"command": Command,
		"proof":   func() string { return actor.ProofExample },
		"diff":    func(s string) string { return text.Indent(text.Shorten(s, mostDiff), 4) },
		"cut":     func(s string) bool { return len(s) > mostDiff },
		"blocked": func() string { return actor.BlockedExample },
	}).Parse(source + proverSource + planSource))
})

func (b Brief) String() string {
	return render(lo.Ternary(b.Role == actor.Prover, "prover", "turn"), b)
}

func render(name string, data any) string {
	var out strings.Builder
	if err := parsed().ExecuteTemplate(&out, name, data); err != nil {
		panic(fmt.Sprint("prompt: ", err))
	}
	return out.String()
}

func places(r *sense.Result) []string {
	return lo.FilterMap(r.Tests, func(t sense.Test, _ int) (string, bool) { return fmt.Sprintf("%s:%d", t.File, t.Line), t.File != "" })
}

// Command runs a claim's check by hand, from the repository's root. It is "" for a check that recurve alone can make.
func Command(r *sense.Result) string {
	c := r.Claim
	switch {
	case c.Probe != "":
		return fmt.Sprintf("(cd %s && RECURVE_PROBE=%s bash \"$PWD\"/%s)", text.Word(c.Folder()), c.ID, text.Word(c.Probe))
	case c.Test == "":
		_, command := c.Script(nil)
		return command
	}
	return r.TestCommand()
}
