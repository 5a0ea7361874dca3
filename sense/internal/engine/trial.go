package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

// Try runs the tests by themselves if they pass so with no mutant, and otherwise among all that they passed with.
func (s sabotage) Try(ctx context.Context, m *frontier.Mutant, trial runner.Trial) (int, runner.Outcome, error) {
	picks := lo.Map(trial.Tests, func(t runner.Test, _ int) Pick { return Pick{t.Path, t.Name} })
	r := s.alone(picks, trial)
	control, _ := s.controls.LoadOrStore(fmt.Sprint(lab.Place(ctx), picks), sync.OnceValues(func() (bool, error) {
		i, _, err := s.try(ctx, nil, r, picks)
		return i < 0, err
	}))
	passesAlone, err := control.(func() (bool, error))()
	if err != nil || passesAlone && m == nil {
		return -1, runner.Outcome{Verdict: runner.Passed}, err
	}
	if company := s.units[picks[0].File].session; !passesAlone {
		r.Paths, r.Only, r.Skip = company.Paths, nil, company.having(runner.TimedOut, runner.Crashed)
	}
	return s.try(ctx, m, r, picks)
}

func (s sabotage) alone(picks []Pick, trial runner.Trial) request {
	// A test that runs alone also pays for what the first test of its suite sets up.
	const toLoad, toSetUp, slower = 30 * time.Second, 2 * time.Second, 5
	files := lo.UniqMap(picks, func(at Pick, _ int) string { return at.File })
	return request{
		Invocation: Invocation{Home: s.Home(files[0]), Paths: slices.Sorted(slices.Values(files)), Only: picks},
		network:    trial.Network,
		limit: func(at Pick) time.Duration {
			usual := s.units[files[0]].session.outcome(at).Took
			return max(lo.Max(trial.Limits), slower*usual) + lo.Ternary(at.Name == "", toLoad, toSetUp)
		},
	}
}

func (s sabotage) try(ctx context.Context, m *frontier.Mutant, r request, picks []Pick) (int, runner.Outcome, error) {
	r.adapt = func(j job.Job) job.Job { j.Travel = job.Strictly; return s.Against(m, j) }
	r.hurried = picks
	for _, at := range slices.Concat(picks, s.units[picks[0].File].session.having()) {
		r.longest = max(r.longest, r.limit(at))
	}
	done, err := s.run(ctx, r)
	if err != nil {
		return -1, runner.Outcome{}, err
	}
	outcomes := lo.Map(picks, func(at Pick, _ int) runner.Outcome { return done.outcomeOfCase(at) })
	// A failure explains the tests that never ran, and outranks a later crash.
	for _, verdict := range []runner.Verdict{runner.Failed, runner.TimedOut, runner.Uncompiled, runner.Unbuilt, runner.Crashed, runner.Absent} {
		if outcome, i, ok := lo.FindIndexOf(outcomes, func(o runner.Outcome) bool { return o.Verdict == verdict }); ok {
			return i, outcome, nil
		}
	}
	return -1, runner.Outcome{Verdict: runner.Passed}, nil
}

func (s *session) outcomeOfCase(at Pick) runner.Outcome {
	for _, e := range lo.FromPtr(s.Units[at.File]).Tests {
		if verdict, ok := e.Outcome.Subtests[at.Name]; ok {
			return runner.Outcome{Verdict: verdict, Panicked: e.Outcome.Panicked}
		}
	}
	return s.outcome(at)
}
