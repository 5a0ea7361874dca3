package project

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/ids"
	"github.com/recurve-go/recurve/sense"
)

// ContractOrDefault stands in for a missing contract with one that guards every test.
func (p *Project) ContractOrDefault(ctx context.Context) (*claims.Contract, error) {
	if contract, err := p.Contract(ctx); !errors.Is(err, claims.ErrNoContract) {
		return contract, err
	}
	files, err := fromgit.Contract(ctx, p.Repo, p.Tree)
	if err != nil {
		return nil, err
	}
	found, err := sense.Detect(ctx, p.Repo, p.Tree)
	if err != nil {
		return nil, err
	}
	files = lo.Assign(files, claims.Files{claims.SettingsFile: []byte(SettingsFor(found))})
	if len(files.Under(claims.SuitesDir)) == 0 {
		files[FirstSuiteFile] = claims.EncodeSuite("", EveryTest(found))
	}
	return sense.Load(files)
}

// ExampleAgent stands in [FirstSettings] until an installed agent takes its place.
const ExampleAgent = "my-agent --yes"

// FirstSettings are those that `init` and `import` write.
const FirstSettings = `version: 1

# An agent is a preset, such as claude or codex:MODEL, or any shell command that
# reads its prompt from stdin and edits files.
# agents: {builder: ` + ExampleAgent + `}

# limits: {cycles: 50, hours: 8, dollars: 100, patience: 2, pivots: 3}
`

// FirstSuite names the suite that `init` writes.
const FirstSuite = "tests"

// FirstSuiteFile is the file of [FirstSuite].
var FirstSuiteFile = claims.SuiteFile(FirstSuite)

// EveryTest is the guards that together reach all that the runners find.
func EveryTest(found []sense.Setup) []claims.Claim {
	checks, taken := lo.FlatMap(found, func(s sense.Setup, _ int) []string { return s.Checks }), ids.Set{}
	return lo.Map(checks, func(check string, i int) claims.Claim {
		return claims.Claim{ID: taken.Take(lo.Ternary(i == 0, "suite", check)), Kind: claims.Guard, Says: "The existing tests pass.", Test: check}
	})
}

// SettingsFor adds to [FirstSettings] what the runners need.
func SettingsFor(found []sense.Setup) string {
	carry := lo.Uniq(lo.FlatMap(found, func(s sense.Setup, _ int) []string { return s.Carry }))
	if len(carry) == 0 {
		return FirstSettings
	}
	quoted := lo.Map(carry, func(name string, _ int) string { return strconv.Quote(name) })
	return FirstSettings + "\n# Ignored folders that checkouts borrow from yours.\ncarry: [" + strings.Join(quoted, ", ") + "]\n"
}
