package project

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Lane is the share of the work that one builder answers for: the claims with
// its `owner`, whatever it has broken, and the frontier in the files that it has changed.
type Lane struct {
	Owner  string            `json:"owner"`
	Done   bool              `json:"done"`
	Vector controller.Vector `json:"vector"`
}

func knownOwner(m *sense.Measurement, owner string) error {
	owners := lo.Uniq(lo.Compact(lo.Map(m.Results, func(r *sense.Result, _ int) string { return r.Claim.Owner })))
	if lo.Contains(owners, owner) {
		return nil
	}
	return Usagef("no claim has `owner: %s`; the owners are: %s", text.Line(owner), lo.CoalesceOrEmpty(text.List(owners, 10), "none"))
}

// narrow leaves in v what the lane of owner answers for.
func (p *Project) narrow(ctx context.Context, v *Verification, owner string) error {
	if err := knownOwner(v.measured, owner); err != nil {
		return err
	}
	changed, err := p.changedSince(ctx, lo.CoalesceOrEmpty(v.Base, p.Repo.Head))
	before := v.before.ByID()
	v.Unmet = lo.Filter(v.Unmet, func(r *sense.Result, _ int) bool {
		was := before[r.ID]
		if was == nil { // a new test, or no base to compare with
			return r.Claim.Owner == owner || r.Counts == sense.CountRegressed || before != nil
		}
		return r.Claim.Owner == owner || r.Counts == sense.CountRegressed || r.Accepted() && !was.Accepted()
	})
	v.Frontier = lo.Filter(v.Frontier, func(point frontier.Point, _ int) bool { return lo.Contains(changed, point.File) })
	counts := lo.CountValuesBy(v.Unmet, func(r *sense.Result) sense.Count { return r.Counts })
	vector := controller.Vector{
		Open: counts[sense.CountOpen], Regressed: counts[sense.CountRegressed], Broken: counts[sense.CountBroken],
		Uncovered: len(v.Frontier), Divergent: lo.SomeBy(v.Unmet, (*sense.Result).Accepted), Waived: v.Vector.Waived,
	}
	v.Lane = &Lane{owner, vector.Zero(), vector}
	return err
}

func (p *Project) changedSince(ctx context.Context, commit world.Commit) ([]string, error) {
	tree, err := p.Repo.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	changes, err := p.Repo.Diff(ctx, tree, p.tree)
	return lo.Map(changes, func(c world.Change, _ int) string { return c.Path }), err
}
