package gotest

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"
)

// A pool is tests that share the trace of their package's whole run. That is enough
// for the frontier while they all count, and saves running each a second time.

// pool puts the stale tests of a package that has run whole in its pool, or else returns those to trace alone.
func (p *Project) pool(t *task) (alone []string) {
	whole := t.outcome.inputs
	passed := lo.EveryBy(lo.Values(t.outcome.outcomes), func(o Outcome) bool { return o.Verdict == Passed })
	// Only a trace of its own lets an isolated test run again without the others.
	isolated := !t.thrifty && p.traceTouch(whole.Trace).none() && lo.EveryBy(t.names(), func(name string) bool { return p.testTouch(t.pkg, name).none() })
	if !passed || isolated || whole.Unseen && !whole.Spawned {
		return lo.Union(t.stale, t.record.pooled())
	}
	alone = p.worthTakingApart(t)
	for _, name := range lo.Without(t.stale, alone...) {
		// Where nothing watched the children, any test may have had them.
		*t.record.Tests[name] = entry{Pooled: true, Inputs: inputs{Spawned: t.spawners[name] || whole.Unseen}}
	}
	return alone
}

func (r *record) pooled() []string {
	names := lo.Keys(lo.PickBy(r.Tests, func(_ string, e *entry) bool { return e.Pooled }))
	slices.Sort(names)
	return names
}

// Separate gives each pooled test of the packages in dirs a trace of its own. It changes no verdict.
func (p *Project) Separate(ctx context.Context, dirs []string) (map[string]Report, error) {
	tasks := lo.Map(dirs, func(dir string, _ int) *task { return p.measured[dir] })
	binaries, err := p.build(ctx, p.traced(), lo.Map(tasks, func(t *task, _ int) *Package { return t.pkg }))
	if err != nil {
		return nil, err
	}
	var solos []step
	for _, t := range tasks {
		if t.binary = binaries[t.pkg]; t.binary.Error != "" {
			return nil, fmt.Errorf("the tests of %s passed, but cannot be built again to trace them: %s", t.pkg.Dir, t.binary.Error)
		}
		outcomes := lo.MapValues(t.record.Tests, func(e *entry, _ string) Outcome { return e.Outcome })
		t.outcome = &session{outcomes: outcomes, inputs: t.record.Rest, changed: t.record.Changed}
		solos = append(solos, p.soloSteps(t, t.record.pooled())...)
	}
	if err := p.phase(ctx, "tracing tests", solos); err != nil {
		return nil, err
	}
	return lo.SliceToMap(tasks, func(t *task) (string, Report) {
		t.record.take(*t.outcome)
		p.save(t)
		return t.pkg.Dir, t.record.results()
	}), nil
}
