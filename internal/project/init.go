package project

import (
	"context"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/runner"
)

const exampleAgent = "my-agent --yes"

const firstSettings = `version: 1

# An agent is a preset, such as claude or codex:MODEL, or any shell command that
# reads its prompt from stdin and edits files.
# agents: {builder: ` + exampleAgent + `}

# limits: {cycles: 50, hours: 8, dollars: 100, patience: 2, pivots: 3}
`

// FirstSuite names the suite that [Project.Init] writes.
const FirstSuite = "tests"

var firstSuite = claims.SuiteFile(FirstSuite)

// everyTest is the guards that together reach all that the runners find.
func everyTest(found []runner.Setup) []claims.Claim {
	checks, ids := lo.FlatMap(found, func(s runner.Setup, _ int) []string { return s.Checks }), claims.IDs{}
	return lo.Map(checks, func(check string, i int) claims.Claim {
		return claims.Claim{ID: ids.Take(lo.Ternary(i == 0, "suite", check)), Kind: claims.Guard, Says: "The existing tests pass.", Test: check}
	})
}

func settingsFor(found []runner.Setup) string {
	carry := lo.Uniq(lo.FlatMap(found, func(s runner.Setup, _ int) []string { return s.Carry }))
	if len(carry) == 0 {
		return firstSettings
	}
	quoted := lo.Map(carry, func(name string, _ int) string { return strconv.Quote(name) })
	return firstSettings + "\n# Ignored folders that checkouts borrow from yours.\ncarry: [" + strings.Join(quoted, ", ") + "]\n"
}

// An Init is what setting up found and wrote.
type Init struct {
	Runner     string              `json:"runner"` // empty if none was found
	Files      []string            `json:"files"`
	Guards     int                 `json:"guards"`
	Uncompiled int                 `json:"uncompiled"` // guards that are open work
	Goals      []string            `json:"goals"`
	Optional   []string            `json:"optional"` // failing tests that the owner does not want worked on
	Broken     []*sense.Result     `json:"broken"`
	Deferred   int                 `json:"deferred"`
	Referee    map[string][]string `json:"referee"`
	Agents     []string            `json:"agents"` // the presets whose programs are on PATH
}

// Init writes a first contract. areGoals is asked about the failing tests, if there are any.
func (p *Project) Init(ctx context.Context, areGoals func(failing []*sense.Result) (bool, error)) (Init, error) {
	for _, name := range []string{claims.SettingsFile, firstSuite} {
		if p.exists(name) {
			return Init{}, Usagef("%s exists, so nothing was changed; edit the contract, or delete %s to start again", name, claims.Dir)
		}
	}
	contract, err := p.ContractOrDefault(ctx)
	if err != nil {
		return Init{}, err
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err != nil {
		return Init{}, err
	}
	done := Init{Goals: []string{}, Optional: []string{}, Broken: []*sense.Result{}, Agents: installedAgents()}
	var suite []claims.Claim
	found, err := sense.Detect(ctx, p.Repo, p.tree)
	if err != nil {
		return done, err
	}
	if len(found) > 0 && contract.Files[firstSuite] != nil {
		done.Runner = strings.Join(lo.Map(found, func(s runner.Setup, _ int) string { return s.Title }), ", ")
		if suite, err = done.sort(m.Results, everyTest(found), areGoals); err != nil {
			return done, err
		}
	}
	points, err := m.Points(ctx, false)
	if err != nil {
		return done, err
	}
	referee, err := m.Referee(ctx)
	if err != nil {
		return done, err
	}
	files := claims.Files{claims.SettingsFile: []byte(strings.Replace(settingsFor(found), exampleAgent, lo.FirstOr(done.Agents, exampleAgent), 1))}
	if contract.Files[firstSuite] != nil {
		files[firstSuite] = claims.EncodeSuite("What must be true. Each claim has an id, a sentence and one check: test, run or probe.", suite)
	}
	files = lo.MapValues(files, func(data []byte, name string) []byte { return claims.WithModeline(name, data) })
	if len(points) > 0 {
		files[claims.DeferredFile] = withDeferred(contract.Deferrals, points, "No test ran it when recurve was set up.").Encode()
	}
	done.Files, done.Deferred, done.Referee = files.Under(claims.Dir), len(points), referee.Describe()
	if err := p.write(ctx, files); err != nil {
		return done, err
	}
	return done, p.WriteSchemas()
}

// sort makes a claim of each failing test, and leaves the others to the guards.
func (done *Init) sort(results []*sense.Result, guards []claims.Claim, areGoals func([]*sense.Result) (bool, error)) ([]claims.Claim, error) {
	results = lo.Filter(results, func(r *sense.Result, _ int) bool { return len(r.Tests) > 0 && !r.OnlyBuilds() })
	failing := lo.Filter(results, func(r *sense.Result, _ int) bool { return r.Status == sense.Red })
	// A goal must be seen to fail, which a test that only has to compile may never be. It is open work as a guard.
	collateral, failing := lo.FilterReject(failing, func(r *sense.Result, _ int) bool { return r.Tests[0].Collateral() })
	done.Uncompiled = len(collateral)
	done.Broken = lo.Filter(results, func(r *sense.Result, _ int) bool { return r.Status == sense.Broken })
	done.Guards = len(results) - len(failing)
	goals := true
	if len(failing) > 0 {
		var err error
		if goals, err = areGoals(failing); err != nil {
			return nil, err
		}
	}
	suite, ids := []claims.Claim{}, claims.IDs{}
	for _, guard := range guards {
		ids.Take(guard.ID)
	}
	for _, r := range failing {
		test := r.Tests[0]
		claim := claims.Claim{ID: ids.Take(test.Name), Says: test.Name + " passes.", Test: test.Check(), Optional: !goals}
		list := lo.Ternary(goals, &done.Goals, &done.Optional)
		suite, *list = append(suite, claim), append(*list, claim.ID)
	}
	return append(suite, guards...), nil
}

func withDeferred(old claims.Deferrals, points []frontier.Point, reason string) claims.Deferrals {
	return lo.Assign(old, lo.SliceToMap(points, func(p frontier.Point) (string, claims.Deferral) {
		return p.ID, claims.Deferral{Body: p.Body, Reason: reason}
	}))
}
