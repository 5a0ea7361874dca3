package gotest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
)

// A task is the measurement of one package.
type task struct {
	pkg *Package
	Selection
	record *record
	binary *binary

	stale   []string // the tests to run alone
	whole   bool     // whether all must run together
	eager   bool     // whether each stale test is traced alone, even where a pool would do
	thrifty bool     // whether a pool will do even for isolated tests, which the first edit to reach them then traces
	rebuild bool
	// apart are the tests that the whole run skips. Those of them that must run alone are in staleApart, and not in stale.
	apart, staleApart []string
	spawners          map[string]bool // the tests that had children last time
	took              time.Duration   // by all its tests, last time
	outcome           *session        // of running together
}

// Measure gives every selected test a result. The selections are by package folder.
func (p *Project) Measure(ctx context.Context, selections map[string]Selection, rigour Rigour) (map[string]Report, error) {
	var tasks []*task
	for _, dir := range slices.Sorted(maps.Keys(selections)) {
		tasks = append(tasks, p.plan(p.Packages[dir], selections[dir], lo.Ternary(selections[dir].Doubted, Anew, rigour)))
	}
	if err := p.buildFor(ctx, tasks); err != nil {
		return nil, err
	}
	active := lo.Filter(tasks, func(t *task, _ int) bool { return t.binary != nil })
	runnable := lo.Filter(active, func(t *task, _ int) bool { return t.takeBuildFaults() })
	for _, t := range lo.Ternary(rigour == Incremental, runnable, nil) {
		t.takeApart()
	}
	// The slowest go first, or one of them would run on alone at the end.
	slices.SortStableFunc(runnable, func(a, b *task) int { return cmp.Compare(b.took, a.took) })
	if err := p.runTraced(ctx, runnable); err != nil {
		return nil, err
	}
	if err := p.confirm(ctx, runnable, rigour); err != nil {
		return nil, err
	}
	reports := map[string]Report{}
	for _, t := range tasks {
		p.finish(t)
		p.measured[t.pkg.Dir], reports[t.pkg.Dir] = t, t.record.results()
	}
	if len(active) > 0 {
		p.expose(active)
		cache.Dir(p.bench.Scratch("binaries")).Trim(keptBinaries)
	}
	return reports, nil
}

// plan finds what must run for a package.
func (p *Project) plan(pkg *Package, s Selection, rigour Rigour) *task {
	t := &task{pkg: pkg, Selection: s, eager: rigour == Fresh || s.Network, thrifty: rigour != Incremental}
	key := p.selectionKey(pkg, s)
	var changed func(in inputs, steady bool) bool
	last := &record{}
	if p.bench.Cache.Get(t.slot(), last) {
		t.spawners = lo.MapValues(last.Tests, func(e *entry, _ string) bool { return e.Inputs.Spawned })
		t.took = lo.SumBy(lo.Values(last.Tests), func(e *entry) time.Duration { return e.Outcome.Took })
		passed := lo.EveryBy(lo.Values(last.Tests), func(e *entry) bool { return e.Outcome.Verdict == Passed })
		if rigour.Reuses(passed) && !s.Network && last.Key == key {
			t.record, changed = p.adopt(t, last)
		}
	}
	if t.record == nil {
		// A fresh measurement traces every test alone, so it costs nothing to look again at those that needed the others.
		slow := lo.PickBy(last.Slow, func(name string, apart bool) bool { return lo.HasKey(s.Limits, name) && (apart || rigour != Fresh) })
		t.record = &record{Key: key, Slow: slow, Tests: lo.MapValues(s.Limits, func(_ time.Duration, _ string) *entry { return &entry{} })}
		t.stale, t.whole, t.rebuild = s.names(), true, true
		return t
	}
	t.stale = lo.Filter(s.names(), func(name string, _ int) bool {
		// What kept a test from being measured may have been outside the tree.
		e := t.record.Tests[name]
		return changed(e.Inputs, e.Steady) || slices.Contains([]Verdict{Absent, Crashed, TimedOut, Flaky}, e.Outcome.Verdict)
	})
	t.whole = changed(t.record.Rest, false) || !t.standAlone() || len(t.stale) > 0 && changed(p.inCompany(t), false)
	t.rebuild = t.whole || len(t.stale) > 0 || t.record.Own != p.packageKey(exact, pkg.Dir)
	return t
}

// standAlone reports whether the stale tests pass, and can neither disturb the others nor be disturbed.
func (t *task) standAlone() bool {
	return lo.EveryBy(t.stale, func(name string) bool {
		e := t.record.Tests[name]
		return e.Alone == Passed && e.Outcome.Verdict == Passed && e.Isolated
	})
}

// buildFor builds the binaries that will run. A result may be reused only if
// all that its binary links still compiles, so edited packages are built too.
func (p *Project) buildFor(ctx context.Context, tasks []*task) error {
	const slot = "go-compiles"
	compiles := map[string]string{}
	p.bench.Cache.Get(slot, &compiles)
	unproven := func(pkg *Package) []string {
		return lo.Filter(pkg.Linked, func(dir string, _ int) bool { return compiles[dir] != p.compilesKey(dir) })
	}
	for firstRound := true; ; firstRound = false {
		var wanted, linked []string
		for _, t := range tasks {
			if t.rebuild = t.rebuild || !firstRound && len(unproven(t.pkg)) > 0; t.rebuild && t.binary == nil {
				wanted, linked = append(wanted, t.pkg.Dir), append(linked, t.pkg.Linked...)
			}
		}
		if firstRound {
			edited := lo.Uniq(lo.FlatMap(tasks, func(t *task, _ int) []string { return unproven(t.pkg) }))
			wanted = append(wanted, lo.Filter(lo.Without(edited, linked...), func(dir string, _ int) bool { return p.Packages[dir].Matched })...)
		}
		binaries, err := p.build(ctx, p.traced(), lo.Map(wanted, func(dir string, _ int) *Package { return p.Packages[dir] }))
		if err != nil {
			return err
		}
		for pkg, b := range binaries {
			for _, dir := range lo.Ternary(b.Error == "", pkg.Linked, nil) {
				compiles[dir] = p.compilesKey(dir)
			}
		}
		for _, t := range tasks {
			t.binary = lo.CoalesceOrEmpty(t.binary, binaries[t.pkg])
		}
		if len(binaries) > 0 {
			p.bench.Cache.Put(slot, compiles)
		}
		if !firstRound {
			return nil
		}
	}
}

// takeBuildFaults judges the tests that are not in the binary, and reports whether any is.
func (t *task) takeBuildFaults() bool {
	t.Limits = maps.Clone(t.Limits)
	for name, e := range t.record.Tests {
		why, uncompiled := t.binary.Uncompiled[name]
		switch {
		case t.binary.Error != "":
			*e = entry{Outcome: Outcome{Verdict: Unbuilt, Output: t.binary.Error}}
		case name == Builds:
			*e = entry{Outcome: Outcome{Verdict: lo.Ternary(uncompiled, Unbuilt, Passed), Output: why}}
		case uncompiled:
			*e = entry{Outcome: Outcome{Verdict: Uncompiled, Output: why}} // no body can change that
			e.Outcome.Collateral, e.Outcome.Mute = slices.Contains(t.binary.Collateral, name), slices.Contains(t.binary.Mute, name)
		default:
			continue
		}
		e.ran = name != Builds || uncompiled
		delete(t.Limits, name)
	}
	t.stale = lo.Filter(t.stale, func(name string, _ int) bool { return lo.HasKey(t.Limits, name) })
	return len(t.Limits) > 0
}

func (p *Project) finish(t *task) {
	ran := t.stale
	if t.outcome != nil {
		ran = append(lo.Without(t.names(), t.apart...), t.staleApart...)
		p.noteSlow(t)
		t.record.take(*t.outcome)
	}
	for _, name := range ran {
		t.record.Tests[name].ran = true
	}
	p.work.add(&p.work.Ran, len(ran))
	p.work.add(&p.work.Reused, len(lo.Without(lo.Keys(t.Limits), Builds))-len(ran))
	// A failed build is not kept: its cause may be outside the tree, such as the network.
	if t.binary != nil && t.binary.Error == "" {
		p.save(t)
	}
}
