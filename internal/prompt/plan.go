package prompt

import (
	_ "embed"
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
)

//go:embed plan.tmpl
var planSource string

// A Plan is all that goes into a prompt for the author of a new suite.
type Plan struct {
	Sealing    bool // the visible checks are written, and unseen ones are wanted
	Suite      string
	Assertions []admission.Assertion
	Claims     []claims.Claim // all that the contract has
	Faults     []string       // of the try that the checkout holds
}

func (p Plan) String() string { return render(lo.Ternary(p.Sealing, "seal", "plan"), p) }

// File is the suite's claims.yaml.
func (p Plan) File() string { return claims.SuiteFile(p.Suite) }

// Dir is the suite's folder.
func (p Plan) Dir() string { return path.Dir(p.File()) }

// Taken lists the ids that other suites use.
func (p Plan) Taken() []string {
	return lo.FilterMap(p.Claims, func(c claims.Claim, _ int) (string, bool) { return c.ID, c.File != p.File() })
}

// FirstFaults is as many faults as one prompt shows.
func (p Plan) FirstFaults() []string {
	const most = 30
	return lo.Slice(p.Faults, 0, most)
}
