package amend

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/ids"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
)

// An Setup is what setting up found and wrote.
type Setup struct {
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
func Init(ctx context.Context, p *project.Project, areGoals func(failing []*sense.Result) (bool, error)) (Setup, error) {
	for _, name := range []string{claims.SettingsFile, project.FirstSuiteFile} {
		if p.Exists(name) {
			return Setup{}, project.Usagef("%s exists, so nothing was changed; edit the contract, or delete %s to start again", name, claims.Dir)
		}
	}
	contract, err := p.ContractOrDefault(ctx)
	if err != nil {
		return Setup{}, err
	}
	m, err := p.Sense(ctx, contract, sense.Wary)
	if err != nil {
		return Setup{}, err
	}
	done := Setup{Goals: []string{}, Optional: []string{}, Broken: []*sense.Result{}, Agents: agents.Installed()}
	var suite []claims.Claim
	found, err := sense.Detect(ctx, p.Repo, p.Tree)
	if err != nil {
		return done, err
	}
	if len(found) > 0 && contract.Files[project.FirstSuiteFile] != nil {
		done.Runner = strings.Join(lo.Map(found, func(s sense.Setup, _ int) string { return s.Title }), ", ")
		if suite, err = done.sort(m.Results, project.EveryTest(found), areGoals); err != nil {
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
	files := claims.Files{claims.SettingsFile: []byte(strings.Replace(project.SettingsFor(found), project.ExampleAgent, lo.FirstOr(done.Agents, project.ExampleAgent), 1))}
	if contract.Files[project.FirstSuiteFile] != nil {
		files[project.FirstSuiteFile] = claims.EncodeSuite("What must be true. Each claim has an id, a sentence and one check: test, run or probe.", suite)
	}
	files = lo.MapValues(files, func(data []byte, name string) []byte { return editor.WithModeline(name, data) })
	if len(points) > 0 {
		files[claims.DeferredFile] = withDeferred(contract.Deferrals, points, "No test ran it when recurve was set up.").Encode()
	}
	done.Files, done.Deferred, done.Referee = files.Under(claims.Dir), len(points), referee.Describe()
	if err := write(ctx, p, files); err != nil {
		return done, err
	}
	return done, WriteSchemas(p)
}

// sort makes a claim of each failing test, and leaves the others to the guards.
func (done *Setup) sort(results []*sense.Result, guards []claims.Claim, areGoals func([]*sense.Result) (bool, error)) ([]claims.Claim, error) {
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
	suite, taken := []claims.Claim{}, ids.Set{}
	for _, guard := range guards {
		taken.Take(guard.ID)
	}
	for _, r := range failing {
		test := r.Tests[0]
		claim := claims.Claim{ID: taken.Take(test.Name), Says: test.Name + " passes.", Test: test.Check(), Optional: !goals}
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
