package sense

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

// runInWaves runs each claim once those that it needs are GREEN. Claims whose
// needs held last time start at once, so a settled contract takes one wave.
func (m *Measurement) runInWaves(ctx context.Context, req Request) error {
	byClaim := lo.GroupBy(m.Results, func(r *Result) string { return r.Claim.ID })
	unmet := func(r *Result, hoping bool) []string {
		return lo.Reject(r.Claim.Needs, func(id string, _ int) bool {
			return req.Regardless || lo.EveryBy(byClaim[id], func(need *Result) bool {
				expected := need.Claim.Kind == claims.Guard || m.Contract.Ledger.Claims[id].Closed
				_, waived := m.waiver(need)
				return waived || need.Status == Green || need.Status == Skipped || hoping && expected
			})
		})
	}
	var started []*Result
	for wave := 0; ; wave++ {
		ready := soonest(lo.Filter(m.Results, func(r *Result, _ int) bool { return r.Status == "" && len(unmet(r, wave == 0)) == 0 }))
		if len(ready) == 0 {
			break
		}
		started = slices.Concat(started, ready)
		if err := m.runTests(ctx, ready, started, fmt.Sprint(req.slot, wave)); err != nil {
			return err
		}
		if err := m.runKinds(ctx, ready); err != nil {
			return err
		}
	}
	if err := m.runSealed(ctx, started); err != nil {
		return err
	}
	for _, r := range m.Results { // in the order of their needs
		if needs := unmet(r, false); len(needs) > 0 {
			*r = Result{ID: r.ID, Claim: r.Claim, Tests: r.Tests, runners: r.runners, Status: Waiting, Reason: "it needs " + strings.Join(needs, ", ")}
		}
	}
	m.Results = slices.DeleteFunc(m.Results, func(r *Result) bool { return r.OnlyBuilds() && r.Status != Broken })
	return m.foresee(ctx)
}
