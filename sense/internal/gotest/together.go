package gotest

import (
	"context"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

// together runs tests in one process, in their order, as `go test` does. A test
// that ends the process keeps its verdict, and the others run again without it.
func (p *Project) together(ctx context.Context, b *binary, s Selection, names []string) (session, error) {
	sings := sync.OnceValues(func() (bool, error) { return p.canaryFails(ctx, b, s) })
	var beside sync.WaitGroup
	defer beside.Wait()
	if p.bench.Runner.Isolates() && !s.Network { // else the two would share files or ports
		beside.Go(func() { _, _ = sings() })
	}
	done, err := p.withoutCrashes(ctx, b, s, names)
	if err != nil || !lo.SomeBy(lo.Values(done.outcomes), func(o Outcome) bool { return o.Verdict == Passed }) {
		return done, err
	}
	honest, err := sings()
	if !honest {
		done.distrust("a test that must fail was not reported as failing, so no pass of this package can be believed")
	}
	return done, err
}

func (p *Project) withoutCrashes(ctx context.Context, b *binary, s Selection, names []string) (session, error) {
	// After a few such tests the rest are sifted first, so that the time stays linear.
	const restarts = 3
	ended, next := map[string]Outcome{}, names
	for round := 0; ; round++ {
		var last session
		if len(next) > 0 {
			var err error
			if last, err = p.run(ctx, b, s, next, job.Job{Tree: job.Tree{Audit: true}, Travel: job.Confirmed}); err != nil {
				return session{}, err
			}
		}
		for _, name := range last.ended {
			ended[name] = last.outcomes[name]
		}
		sifting := len(next) < len(names)
		names = lo.Without(names, last.ended...)
		if len(names) == 0 || len(last.ended) == 0 && !sifting {
			last.outcomes = lo.Assign(last.outcomes, ended)
			last.inputs.Unseen = last.inputs.Unseen || len(ended) > 0
			return last, nil
		}
		if next = names; round >= restarts && len(last.ended) > 0 {
			next = lo.Filter(names, func(name string, _ int) bool { o, ran := last.outcomes[name]; return ran && o.Verdict == Absent })
		}
	}
}

// canaryFails reports whether the binary can report a failure.
func (p *Project) canaryFails(ctx context.Context, b *binary, s Selection) (bool, error) {
	canary := canaryName(b.flavour.secret)
	s.Limits, s.Brief, s.watch = map[string]time.Duration{canary: lo.Max(lo.Values(s.Limits))}, true, false
	sung, err := p.run(ctx, b, s, []string{canary}, job.Job{})
	return sung.outcomes[canary].Verdict == Failed, err
}
