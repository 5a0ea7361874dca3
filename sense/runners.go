package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/jstest/jest"
	"github.com/recurve-go/recurve/sense/internal/jstest/nodetest"
	"github.com/recurve-go/recurve/sense/internal/jstest/vitest"
	"github.com/recurve-go/recurve/sense/internal/pytest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// runners lists the test runners beside Go's. Each is active only when a claim names it.
var runners = []runner.Runner{
	pytest.Runner,
	vitest.Runner,
	jest.Runner,
	nodetest.Runner,
}

// Runners lists the test runners that a contract can name.
func Runners() claims.Runners {
	return lo.SliceToMap(runners, func(r runner.Runner) (string, claims.Spelling) { return r.Name(), r.Spelling() })
}

// A Setup is what a first contract needs for a test runner: its Title, the Checks that reach every test, and what to Carry.
type Setup = runner.Setup

// Detect finds the test runners that a tree uses.
func Detect(ctx context.Context, repo *world.Repo, tree world.Tree) ([]Setup, error) {
	files, err := repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	found := []Setup{gotest.Detect(files)}
	for _, r := range runners {
		setup, err := r.Detect(ctx, repo, files)
		if err != nil {
			return nil, err
		}
		found = append(found, setup)
	}
	return lo.Filter(found, func(s Setup, _ int) bool { return len(s.Checks) > 0 }), nil
}

// openRunners opens Go, whose points come first, and each runner that the contract names.
func (m *Measurement) openRunners(ctx context.Context, previous *runner.Set) error {
	all := Claims(m.Contract)
	if err := Runners().Check(all); err != nil {
		return err
	}
	m.runners = &runner.Set{}
	m.runners.Add("", m.project.Runner())
	for _, c := range all {
		name := c.Tests.Runner
		if m.runners.Project(name) != nil {
			continue
		}
		named, _ := lo.Find(runners, func(r runner.Runner) bool { return r.Name() == name })
		project, err := named.Open(ctx, m.bench, previous.Project(name))
		if err != nil {
			return err
		}
		m.runners.Add(name, project)
	}
	m.openReports(previous)
	return nil
}

// Advice is what a prompt says of a test runner.
type Advice = runner.Advice

// Advice gives what a prompt should say of each of the tree's test runners.
func (m *Measurement) Advice() []Advice { return m.runners.Advice() }

// TestCommand runs a `test` check by hand, from the repository's root.
func (r *Result) TestCommand() string {
	s := r.Claim.Tests
	if r.Claim.Expands() && len(r.Tests) == 1 {
		s = r.Tests[0].Selector()
		s.Name = lo.Ternary(r.OnlyBuilds(), "", s.Name)
	}
	if project := r.runners.Project(s.Runner); project != nil {
		return project.Command(s)
	}
	return gotest.Command(s)
}

func (m *Measurement) isTestFile(name string) bool { return m.runners.Role(name) == runner.TestFile }

// isFixture reports whether a file that is no test serves only tests.
func (m *Measurement) isFixture(name string) bool {
	role := m.runners.Role(name)
	return role == runner.Support || role == runner.Other && fixture.IsTestData(name) && !m.isProductAsset(name)
}

func (m *Measurement) isLitter(c world.Change, _ int) bool {
	return m.runners.Role(c.Path) == runner.Litter
}

// swept returns a candidate without what running its tests left behind, where git does not ignore that.
func (m *Measurement) swept(ctx context.Context, candidate world.Tree) (world.Tree, error) {
	changes, err := m.bench.Repo.Diff(ctx, m.Tree, candidate)
	if err != nil {
		return "", err
	}
	return withoutOffers(ctx, m.bench.Repo, candidate, Review{Offers: lo.Filter(changes, m.isLitter)})
}

// BeyondAnOffer says how an edit to an existing Go test file does more than add tests, or "" if it does not. It needs no measurement.
func BeyondAnOffer(name string, old, now []byte) string { return gotest.BeyondAnOffer(name, old, now) }
