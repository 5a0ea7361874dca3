package gotest

import (
	"context"
	"crypto/rand"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/world/job"
)

// A step is some processes of one test binary.
type step func(context.Context) error

// phase runs steps side by side, on a tree that earlier ones have not written to.
func (p *Project) phase(ctx context.Context, name string, steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	p.bench.Settle()
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.bench.Width())
	p.bench.Progress(name, 0, len(steps))
	for _, s := range steps {
		begun := make(chan struct{})
		group.Go(func() error {
			close(begun)
			err := s(ctx)
			p.bench.Progress(name, int(done.Add(1)), len(steps))
			return err
		})
		<-begun // or the step that was started last would be first to get a core
	}
	return group.Wait()
}

// runTraced takes verdicts from each package as a whole, and traces from each test alone, or from a pool.
func (p *Project) runTraced(ctx context.Context, tasks []*task) error {
	var wholes, solos []step
	var later []*task
	for _, t := range tasks {
		if t.whole {
			wholes = append(append(wholes, p.wholeStep(t)), p.soloSteps(t, t.staleApart)...)
		}
		switch {
		case t.whole && t.wholeIsSolo():
		case t.whole && !t.eager:
			later = append(later, t)
		default:
			solos = append(solos, p.soloSteps(t, t.stale)...)
		}
	}
	if p.bench.Runner.Isolates() { // else they would write over each other's files
		wholes, solos = append(wholes, solos...), nil
	}
	if err := p.phase(ctx, "running tests", wholes); err != nil {
		return err
	}
	if err := p.phase(ctx, "running tests", lo.FilterMap(tasks, func(t *task, _ int) (step, bool) {
		return p.wholeStep(t), len(t.apart) > 0 && !t.rejoin()
	})); err != nil {
		return err
	}
	for _, t := range later {
		solos = append(solos, p.soloSteps(t, p.pool(t))...)
	}
	if err := p.phase(ctx, "tracing tests", solos); err != nil {
		return err
	}
	// The edit itself may have made a test depend on the others.
	return p.phase(ctx, "running tests", lo.FilterMap(tasks, func(t *task, _ int) (step, bool) {
		return p.wholeStep(t), !t.whole && !t.standAlone()
	}))
}

func (t *task) wholeIsSolo() bool { return len(t.Limits) == 1 }

// watching returns the selection for a run of the named tests.
func (t *task) watching(names ...string) Selection {
	s := t.Selection
	s.watch = lo.SomeBy(names, func(name string) bool { return t.spawners[name] })
	return s
}

func (p *Project) wholeStep(t *task) step {
	return func(ctx context.Context) error {
		whole := t.watching(t.names()...)
		whole.spare = t.apart
		s, err := p.together(ctx, t.binary, whole, t.names())
		if t.outcome = &s; t.wholeIsSolo() {
			p.traceWith(t, t.names()[0], s)
		}
		return err
	}
}

func (p *Project) soloSteps(t *task, names []string) []step {
	return lo.Map(names, func(name string, _ int) step {
		return func(ctx context.Context) error {
			solo := t.watching(name)
			solo.observe = lo.Ternary(t.record.Slow[name], name, "")
			s, err := p.run(ctx, t.binary, solo, []string{name}, job.Job{})
			p.traceWith(t, name, s)
			return err
		}
	})
}

func (p *Project) traceWith(t *task, name string, s session) {
	touched := p.testTouch(t.pkg, name).and(p.traceTouch(s.inputs.Trace))
	touched.beyond = touched.beyond || s.inputs.Unseen || s.inputs.Spawned
	e := entry{Outcome: s.outcomes[name], Alone: s.outcomes[name].Verdict, Inputs: s.inputs, Isolated: touched.none(), solo: true, loose: touched.loose()}
	if e.loose && s.isSteady(name, touched.variables) {
		e.Steady, e.Variables = true, touched.variables
	}
	*t.record.Tests[name] = e
}

// confirm runs again, uninstrumented, each package in which something failed:
// counters can fail a test that `go test` passes, and a second run shows flakiness.
func (p *Project) confirm(ctx context.Context, tasks []*task, rigour Rigour) error {
	doubted := lo.Filter(tasks, func(t *task, _ int) bool {
		return t.outcome != nil && (rigour == Final || lo.SomeBy(lo.Values(t.outcome.outcomes), func(o Outcome) bool {
			return o.Verdict == Failed || o.Verdict == Crashed || o.Verdict == Skipped && p.mentions(t.pkg, "testing.CoverMode")
		}))
	})
	if len(doubted) == 0 {
		return nil
	}
	// No agent can have read a new secret out of the build cache.
	secret := lo.Ternary(rigour == Final, rand.Text(), p.keptSecret())
	binaries, err := p.build(ctx, plain(secret), lo.Map(doubted, func(t *task, _ int) *Package { return t.pkg }))
	if err != nil {
		return err
	}
	return p.phase(ctx, "confirming", lo.Map(doubted, func(t *task, _ int) step {
		return func(ctx context.Context) error { return p.confirmPackage(ctx, t, binaries[t.pkg]) }
	}))
}

func (p *Project) confirmPackage(ctx context.Context, t *task, uninstrumented *binary) error {
	first := t.outcome.outcomes
	if why := uninstrumented.Error; why != "" {
		t.outcome.outcomes = lo.MapValues(first, func(Outcome, string) Outcome { return Outcome{Verdict: Unbuilt, Output: why} })
		return nil
	}
	names := lo.Filter(t.names(), func(name string, _ int) bool { return first[name].Verdict != TimedOut })
	second, err := p.together(ctx, uninstrumented, t.Selection, names)
	if err != nil {
		return err
	}
	t.outcome.outcomes, t.outcome.changed = lo.Assign(first, second.outcomes), lo.Union(t.outcome.changed, second.changed)
	disputed := lo.Filter(names, func(name string, _ int) bool {
		passed := second.outcomes[name].Verdict == Passed
		return passed != (first[name].Verdict == Passed) || !passed && t.record.Tests[name].Alone == Passed
	})
	if len(disputed) == 0 {
		return nil
	}
	// If each binary repeats itself, the cause is the counters, or the order of the tests.
	for b, before := range map[*binary]map[string]Outcome{t.binary: first, uninstrumented: second.outcomes} {
		p.bench.Settle()
		again, err := p.together(ctx, b, t.Selection, names)
		if err != nil {
			return err
		}
		for _, name := range disputed {
			if again.outcomes[name].Verdict != before[name].Verdict {
				t.outcome.outcomes[name] = Outcome{Verdict: Flaky, Output: lo.CoalesceOrEmpty(first[name].Output, second.outcomes[name].Output)}
			}
		}
	}
	return nil
}
