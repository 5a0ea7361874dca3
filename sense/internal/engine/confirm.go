package engine

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/internal/runner"
)

// measure runs the tests traced, and what failed again untraced: tracing can
// fail a test that the runner passes, and a second run shows flakiness.
func (p *project) measure(ctx context.Context, r request, rigour runner.Rigour) (*session, error) {
	traced, plain := r, r
	traced.Trace = true
	if h, ok := p.Harness.(Preparer); ok {
		if err := h.Prepare(ctx, r.Home); err != nil {
			return nil, err
		}
	}
	p.bench.Progress("running "+p.name, 0, 0)
	first, err := p.together(ctx, traced)
	if err != nil {
		return nil, err
	}
	doubted := first.having(runner.Failed, runner.Crashed, runner.Uncompiled, runner.Unbuilt)
	if len(doubted) == 0 && rigour != runner.Final {
		return first, nil
	}
	p.bench.Progress("confirming", 0, 0)
	plain.Skip = slices.Concat(r.Skip, lo.Map(first.having(runner.TimedOut), func(at Pick, _ int) Pick {
		return Pick{at.File, lo.Ternary(first.Units[at.File].Tests[at.Name].Presumed, "", at.Name)}
	}))
	few := plain
	few.Paths = slices.Sorted(slices.Values(lo.UniqMap(doubted, func(at Pick, _ int) string { return at.File })))
	var disputed []Pick
	trials := []trial{{traced, first}}
	for _, r := range lo.Ternary(rigour == runner.Final || len(few.Paths) == len(first.Units), []request{plain}, []request{few, plain}) {
		s, err := p.together(ctx, r)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{r, s})
		if disputed = lo.Union(disputed, differences(first, s)); len(disputed) == 0 && rigour != runner.Final {
			return first, nil
		}
	}
	flaky, err := p.unrepeatable(ctx, trials, disputed)
	first.overrule(trials[len(trials)-1].session, flaky)
	return first, err
}

type trial struct {
	request
	*session
}

// differences lists the tests of b that passed in only one of the sessions.
func differences(a, b *session) []Pick {
	return lo.Filter(b.having(), func(at Pick, _ int) bool {
		was := a.outcome(at).Verdict
		return was != runner.TimedOut && (was == runner.Passed) != (b.outcome(at).Verdict == runner.Passed)
	})
}

// unrepeatable finds the flaky tests. If each run repeats itself, the cause of a dispute is the tracing, or the order of the tests.
func (p *project) unrepeatable(ctx context.Context, trials []trial, disputed []Pick) (flaky []Pick, err error) {
	for _, t := range trials {
		if len(flaky) == len(disputed) {
			break
		}
		again, err := p.together(ctx, t.request)
		if err != nil {
			return nil, err
		}
		flaky = lo.Union(flaky, lo.Intersect(disputed, differences(t.session, again)))
	}
	return flaky, nil
}

// overrule takes the verdicts of an untraced run of the same tests.
func (s *session) overrule(plain *session, flaky []Pick) {
	s.Changed = lo.Union(s.Changed, plain.Changed)
	for _, at := range lo.Union(s.having(), plain.having()) {
		e, outcome := s.unit(at.File).entry(at.Name), plain.outcome(at)
		switch {
		case slices.Contains(flaky, at):
			e.Outcome = runner.Outcome{Verdict: runner.Flaky, Output: lo.CoalesceOrEmpty(e.Outcome.Output, outcome.Output)}
		case e.Outcome.Verdict != runner.TimedOut:
			e.Outcome = outcome
		}
	}
}
