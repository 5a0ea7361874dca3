package gotest

import (
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Detect says what a first contract needs for the Go code of a tree.
func Detect(files world.Files) runner.Setup {
	return runner.Setup{Title: "go test", Checks: lo.Ternary(HasModule(files), []string{"./..."}, nil)}
}

// Runner returns the project as one runner among others.
func (p *Project) Runner() runner.Project { return goRunner{p} }

type goRunner struct{ *Project }

func (g goRunner) Functions() []frontier.Function {
	return lo.Map(g.Surface.Functions, func(f golang.Function, _ int) frontier.Function {
		return frontier.Function{ID: f.ID, File: f.File.Path, Line: f.Start.Line, End: f.End.Line, Body: f.Body}
	})
}

func (g goRunner) Unmeasurable(point int32) string {
	return g.Project.Unmeasurable(g.Surface.Functions[point].File)
}

func (g goRunner) Risks() []frontier.Risk { return g.Surface.Risks(g.Dirs()) }

// Discover has nothing to add: the source says which tests there are.
func (goRunner) Discover(context.Context, []claims.Claim, Rigour, string) error { return nil }

func (g goRunner) Roll() map[string][]runner.Test { return g.Listed() }

func (g goRunner) Listed() map[string][]runner.Test {
	roll := map[string][]runner.Test{}
	for dir, pkg := range g.Packages {
		if pkg.Matched {
			roll[dir] = lo.Map(g.tests(pkg), func(t Test, _ int) runner.Test {
				return runner.Test{Unit: runner.Unit{Path: dir}, Name: t.Name(), File: t.File.Path, Line: t.Start.Line, Body: t.Body}
			})
		}
	}
	return roll
}

func (g goRunner) Measure(ctx context.Context, units map[string]runner.Selection, rigour Rigour) (map[string]Report, error) {
	return g.Project.Measure(ctx, lo.MapValues(units, func(s runner.Selection, _ string) Selection {
		return Selection{Limits: s.Limits, Network: s.Network, Doubted: s.Doubted, Slot: s.Slot}
	}), rigour)
}

func (goRunner) Command(s claims.Selector) string { return Command(s) }

// Command runs those tests by hand. -C finds the right module where a repository has several.
func Command(s claims.Selector) string {
	command := "go test " + lo.Ternary(s.Dir == ".", "", "-C "+text.Word(s.Dir)+" ") + lo.Ternary(s.Below, "./...", ".")
	if s.Name != "" {
		command += " -run " + text.Word("^("+strings.ReplaceAll(s.Name, "/", ")$/^(")+")$")
	}
	return command
}

func (g goRunner) Sabotage(ctx context.Context, points []int32) (runner.Sabotage, error) {
	s, err := g.Project.Sabotage(ctx, points)
	if err != nil {
		return nil, err
	}
	return goSabotage{s, lo.Map(s.Mutants, func(m *golang.Mutant, _ int) *frontier.Mutant { return &m.Mutant })}, nil
}

type goSabotage struct {
	*Sabotage
	mutants []*frontier.Mutant
}

func (s goSabotage) Mutants() []*frontier.Mutant { return s.mutants }

// Process gives about what it takes to start a test binary in the sandbox.
func (goSabotage) Process(dir string) (string, time.Duration) { return dir, 5 * time.Millisecond }

func (s goSabotage) Try(ctx context.Context, m *frontier.Mutant, trial runner.Trial) (int, Outcome, error) {
	limits := map[string]time.Duration{}
	for i, test := range trial.Tests {
		limits[test.Name] = trial.Limits[i]
	}
	name, outcome, err := s.Sabotage.Try(ctx, lo.FromPtr(m).Number, trial.Tests[0].Path, Selection{Limits: limits, Network: trial.Network, Brief: trial.Brief})
	_, i, _ := lo.FindIndexOf(trial.Tests, func(t runner.Test) bool { return t.Name == name })
	return i, outcome, err
}

func (s goSabotage) Against(m *frontier.Mutant, j job.Job) job.Job {
	return s.Sabotage.Against(lo.FromPtr(m).Number, j)
}
