package verify

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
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
	return project.Usagef("no claim has `owner: %s`; the owners are: %s", text.Line(owner), lo.CoalesceOrEmpty(text.List(owners, 10), "none"))
}

// narrow leaves in v what the lane of owner answers for.
func narrow(ctx context.Context, p *project.Project, v *Verification, owner string) error {
	if err := knownOwner(v.measured, owner); err != nil {
		return err
	}
	changed, err := p.ChangedSince(ctx, lo.CoalesceOrEmpty(v.Base, p.Repo.Head))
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
