package prompt

import (
	_ "embed"
	"fmt"
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense"
)

//go:embed plan.tmpl
var planSource string

// A Plan is all that goes into a prompt for the author of a new suite.
type Plan struct {
	Sealing    bool // the visible checks are written, and unseen ones are wanted
	Suite      string
	Assertions []admission.Assertion
	Claims     []claims.Claim // all that the contract has
	Go         bool           // the tree has a Go module
	Faults     []string       // of the try that the checkout holds
}

func (p Plan) String() string { return render(lo.Ternary(p.Sealing, "seal", "plan"), p) }

// File is the suite's claims.yaml.
func (p Plan) File() string { return claims.SuiteFile(p.Suite) }

// Dir is the suite's folder.
func (p Plan) Dir() string { return path.Dir(p.File()) }

// runners lists those beside Go's that the contract names. Where there is none at all, the author may choose.
func (p Plan) runners() []string {
	named := lo.Compact(lo.UniqMap(p.Claims, func(c claims.Claim, _ int) string { return c.Tests.Runner }))
	return lo.Ternary(len(named) == 0 && !p.Go, sense.Runners().Words(), named)
}

// Forms says how a `test` check of each is written.
func (p Plan) Forms() []string {
	return lo.Map(p.runners(), func(runner string, _ int) string {
		alone, grouped := sense.Runners()[runner].Forms(runner)
		return fmt.Sprintf("For %s, `test` is `%s` or `%s`.", runner, alone, grouped)
	})
}

// Example is a `test` check in the project's own form.
func (p Plan) Example(goTest string) string {
	if p.Go {
		return claims.TestCheck("limiter", goTest)
	}
	runner := p.runners()[0]
	alone, _ := sense.Runners()[runner].Forms(runner)
	return alone
}

// Taken lists the ids that other suites use.
func (p Plan) Taken() []string {
	return lo.FilterMap(p.Claims, func(c claims.Claim, _ int) (string, bool) { return c.ID, c.File != p.File() })
}

// FirstFaults is as many faults as one prompt shows.
func (p Plan) FirstFaults() []string {
	const most = 30
	return lo.Slice(p.Faults, 0, most)
}
