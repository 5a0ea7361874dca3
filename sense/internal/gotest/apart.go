package gotest

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
)

// Most tests mention some package variable, so an edit reruns their whole package. That run can skip a slow test
// if it only reads such variables, and would find them as the process began: it then does just what it does alone.
// Whether it would is seen at run time, at the test's own place in the order.

// Below these times, looking at the variables costs about what it saves.
const slowTest, slowTests = 30 * time.Millisecond, 300 * time.Millisecond

// worthTakingApart returns the stale tests of a whole run whose own trace may let the next one skip them.
func (p *Project) worthTakingApart(t *task) []string {
	return lo.Filter(p.slowAndLoose(t), func(name string, _ int) bool { return slices.Contains(t.stale, name) || t.record.Tests[name].Pooled })
}

func (p *Project) slowAndLoose(t *task) []string {
	took := func(name string) time.Duration { return t.outcome.outcomes[name].Took }
	names := lo.Filter(t.names(), func(name string, _ int) bool {
		return took(name) >= slowTest && strings.HasPrefix(name, "Test") && !lo.HasKey(t.record.Slow, name) && p.testTouch(t.pkg, name).loose()
	})
	// Without a sandbox, the lists of variables would stay in the checkout.
	return lo.Ternary(lo.SumBy(names, took) >= slowTests && p.bench.Runner.Isolates() && !t.wholeIsSolo(), names, nil)
}

// noteSlow notes what the traces of slow tests have shown.
func (p *Project) noteSlow(t *task) {
	found := lo.SliceToMap(p.slowAndLoose(t), func(name string) (string, bool) { return name, t.record.Tests[name].loose })
	t.record.Slow = lo.Assign(t.record.Slow, lo.PickBy(found, func(name string, _ bool) bool { return t.record.Tests[name].solo }))
}

const exposedSlot = "go-exposed"

// exposed holds the packages whose traced binaries can tell which variables have changed. It only grows, since each change costs a build.
func (p *Project) exposed() map[string]bool {
	return remember(p, "exposed", func() (dirs map[string]bool) {
		if p.bench.Runner.Isolates() {
			p.bench.Cache.Get(exposedSlot, &dirs)
		}
		return dirs
	})
}

// expose asks that later measurements build so the packages with slow tests.
func (p *Project) expose(tasks []*task) {
	dirs := lo.Assign(p.exposed())
	for _, t := range tasks {
		if slices.Contains(lo.Values(t.record.Slow), true) {
			dirs[t.pkg.Dir] = true
		}
	}
	if !maps.Equal(dirs, p.exposed()) {
		p.bench.Cache.Put(exposedSlot, dirs)
	}
}

// takeApart picks the tests that the whole run skips, in the hope that [task.rejoin] bears out.
func (t *task) takeApart() {
	if !t.whole || t.eager || !t.binary.Exposed || t.wholeIsSolo() {
		return
	}
	t.apart = lo.Filter(t.names(), func(name string, _ int) bool {
		return t.record.Slow[name] && t.record.Tests[name].Outcome.Verdict <= Passed
	})
	t.staleApart = lo.Filter(t.apart, func(name string, _ int) bool { return slices.Contains(t.stale, name) || !t.record.Tests[name].Steady })
	t.stale = lo.Without(t.stale, t.apart...)
}

// rejoin gives each skipped test the result and trace that it had alone, or reports that the whole must run again with none skipped.
func (t *task) rejoin() bool {
	failing := func(name string) bool {
		return t.record.Tests[name].Alone != Passed || t.outcome.outcomes[name].Verdict != Passed
	}
	tied := lo.Filter(t.apart, func(name string, _ int) bool {
		e := t.record.Tests[name]
		return !failing(name) && (!e.Steady || !t.outcome.isSteady(name, e.Variables))
	})
	// A test may need no more of the skipped ones than the time that they take.
	upset := func(name string) bool {
		now := t.outcome.outcomes[name].Verdict
		return (now == Failed || now == Crashed) && now != t.record.Tests[name].Outcome.Verdict
	}
	if len(tied) > 0 || slices.ContainsFunc(t.apart, failing) || slices.ContainsFunc(t.names(), upset) {
		for _, name := range tied {
			t.record.Slow[name] = false
		}
		t.apart, t.staleApart = nil, nil
		return false
	}
	for _, name := range t.apart {
		e := t.record.Tests[name]
		t.outcome.outcomes[name], t.outcome.inputs.Trace = e.Outcome, t.outcome.inputs.Trace.With(e.Inputs.Trace)
	}
	return true
}
