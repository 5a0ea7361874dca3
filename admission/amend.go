package admission

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A Reply is what the owner says to the question about one assertion. The zero value skips it.
type Reply struct {
	Answer     string
	Background bool // it asks for nothing
}

type edit struct {
	span
	text string
}

var escape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "|", `\|`)

// Amend returns the goal with replies, by id, written into it. An answer follows its assertion as
// `[clarified: …]`, in the place of an earlier one or of a `[NEEDS CLARIFICATION]`. Background gets
// `[background]`. No other byte changes, and an answered assertion keeps its id.
func (g *Goal) Amend(replies map[string]Reply) (*Goal, error) {
	byID := lo.KeyBy(g.Assertions, func(a Assertion) string { return a.ID })
	var edits []edit
	for _, id := range slices.Sorted(maps.Keys(replies)) {
		a, ok := byID[id]
		if !ok {
			return nil, fmt.Errorf("the goal has no assertion %q", id)
		}
		edits = append(edits, replies[id].edits(a)...)
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	out, done := []byte(g.bom), 0
	for _, e := range edits {
		out, done = append(append(out, g.source[done:e.start]...), e.text...), e.end
	}
	amended, err := Parse(append(out, g.source[done:]...))
	if err != nil {
		return nil, err
	}
	return amended, g.requireKept(amended, replies)
}

func (r Reply) edits(a Assertion) []edit {
	answer, end := oneLine(r.Answer), span{a.end, a.end}
	mark := answerOpen + escape.Replace(answer) + "]"
	switch {
	case r.Background:
		return []edit{{end, " " + backgroundMark}}
	case answer == "":
		return nil
	case len(a.answers) == 0:
		return []edit{{end, " " + mark}}
	}
	// The question was about the first open point, or else about the earlier answer.
	open, ok := lo.Find(a.answers, func(m openPoint) bool { return !m.answered })
	return []edit{{lo.Ternary(ok, open, a.answers[len(a.answers)-1]).span, mark}}
}

// requireKept catches a mark that Markdown would read differently where it stands, as after a lone backtick.
func (g *Goal) requireKept(amended *Goal, replies map[string]Reply) error {
	kept := lo.Reject(g.Assertions, func(a Assertion, _ int) bool { return replies[a.ID].Background })
	for i := range max(len(kept), len(amended.Assertions)) {
		was, now := lo.NthOrEmpty(kept, i), lo.NthOrEmpty(amended.Assertions, i)
		if now.ID != was.ID || !strings.Contains(now.Answer, oneLine(replies[was.ID].Answer)) {
			return &Error{cmp.Or(was.Line, now.Line), "the reply would change how this line is read", "edit the line yourself"}
		}
	}
	return nil
}
