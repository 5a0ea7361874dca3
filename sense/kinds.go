package sense

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world"
)

// A kind says how checks of one kind are run. Tests are not listed: their runners take a whole wave.
type kind struct {
	of []string // the keys of their checks
	// run gives each of the results a status.
	run func(*Measurement, context.Context, []*Result) error
	// late is set for a kind that reads the traces of other checks.
	late bool
	// sabotaged is set for a kind that mutants can turn RED. Any other must be seen RED before the work.
	sabotaged bool
}

// kinds lists them in the order in which they run. Each has the machine to itself.
func kinds() []kind {
	return []kind{
		{of: []string{"run", "probe"}, run: (*Measurement).runShell, sabotaged: true},
		{of: []string{"file"}, run: each((*Measurement).judgeFile)},
		{of: []string{"data"}, run: each((*Measurement).judgeData)},
		{of: []string{"generated"}, run: each((*Measurement).judgeGenerated)},
		{of: []string{"metric"}, run: each((*Measurement).judgeMetric)},
		{of: []string{"coverage"}, run: each((*Measurement).judgeCoverage), late: true},
		{of: []string{"wired"}, run: each((*Measurement).judgeWired), late: true},
		{of: []string{"pushed"}, run: each((*Measurement).judgePushed)},
		{of: []string{"manual"}, run: each((*Measurement).judgeManual)},
	}
}

func (k kind) has(r *Result, _ int) bool {
	return r.Claim.Test == "" && lo.Contains(k.of, r.Claim.By())
}

// ofKinds picks the results whose kind is accepted.
func ofKinds(results []*Result, accept func(kind) bool) []*Result {
	return lo.FlatMap(kinds(), func(k kind, _ int) []*Result { return lo.Ternary(accept(k), lo.Filter(results, k.has), nil) })
}

// runKinds measures the ready claims that have no `test` check.
func (m *Measurement) runKinds(ctx context.Context, ready []*Result) error {
	for _, k := range kinds() {
		if mine := lo.Filter(ready, k.has); len(mine) > 0 {
			if err := k.run(m, ctx, mine); err != nil {
				return err
			}
		}
	}
	return nil
}

// soonest holds the late kinds back while any other check is ready.
func soonest(ready []*Result) []*Result {
	return lo.CoalesceSliceOrEmpty(lo.Without(ready, ofKinds(ready, func(k kind) bool { return k.late })...), ready)
}

// foresee measures waiting goals on a base. Else one that is met along with its needs would never be seen RED.
func (m *Measurement) foresee(ctx context.Context) error {
	waiting := lo.Filter(m.Results, func(r *Result, _ int) bool { return m.baseline && r.Status == Waiting && r.mustFail() })
	for _, r := range ofKinds(waiting, func(k kind) bool { return !k.sabotaged }) {
		early := &Result{ID: r.ID, Claim: r.Claim}
		if err := m.runKinds(ctx, []*Result{early}); err != nil {
			return err
		}
		r.SeenRed = lo.Ternary(early.Failed, failedBefore, early.SeenRed)
	}
	return nil
}

const failedBefore = "failed before the work"

var statuses = map[check.State]Status{check.Met: Green, check.Unmet: Red, check.Owed: Manual}

// each makes a kind's run of a function that judges one claim.
func each(judge func(*Measurement, context.Context, *Result) (check.Verdict, error)) func(*Measurement, context.Context, []*Result) error {
	return func(m *Measurement, ctx context.Context, results []*Result) error {
		for i, r := range results {
			m.bench.Progress("checking "+r.ID, i, len(results))
			v, err := judge(m, ctx, r)
			if err != nil {
				return err
			}
			r.set(lo.ValueOr(statuses, v.State, Broken), v.Reason)
			r.Output, r.Failed = strings.TrimSpace(v.Detail), v.State == check.Unmet
			// The assertion is recurve's own, so all that must be shown is that the answer depends on the tree.
			if v.State == check.Missing && r.mustFail() {
				r.SeenRed = "there was nothing to measure before the work"
			}
		}
		return nil
	}
}

// verdictsVersion changes with the way that a kind is judged, so that no verdict of an older recurve is reused.
const verdictsVersion = "3"

// reuse returns the claim's last verdict if key is still its inputs, and else judges anew.
func (m *Measurement) reuse(r *Result, key string, judge func() (check.Verdict, error)) (_ check.Verdict, err error) {
	var kept struct {
		Key     string
		Verdict check.Verdict
		Changed []string
	}
	slot := cache.Key("verdict", verdictsVersion, r.ID, r.Claim.Check())
	if m.Rigour == Incremental && !r.Claim.Network && m.bench.Cache.Get(slot, &kept) && kept.Key == key {
		r.changed = kept.Changed
		return kept.Verdict, nil
	}
	if kept.Verdict, err = judge(); err == nil && (kept.Verdict.State == check.Met || kept.Verdict.State == check.Unmet) {
		kept.Key, kept.Changed = key, r.changed
		m.bench.Cache.Put(slot, kept)
	}
	return kept.Verdict, err
}

// subject identifies the files that globs match, or all, but never those of the contract.
func subject(files world.Files, globs []string) string {
	return lab.Key(files, func(name string) bool {
		return !claims.InContract(name) && (len(globs) == 0 || paths.Match(globs, name))
	})
}
