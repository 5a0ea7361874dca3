package recurve

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Owner is the role of a turn that makes a deferral.
const Owner actor.Role = "owner"

// approved returns the next item that starts from what the owner has approved, or nil.
func (r *run) approved() *item {
	s, ok := lo.Find(r.mem().Settled, func(s Settled) bool { return s.Due && !r.agenda.approvals[s.ID] && !r.moot(s.Question) })
	if !ok {
		return nil
	}
	it := &item{name: s.Item, key: lo.FirstOr(s.Parks, s.Item), role: lo.Ternary(s.Kind == AskDeferral, Owner, s.Role), approval: &s}
	it.claims = lo.Filter(r.green.Unmet(), func(result *sense.Result, _ int) bool { return slices.Contains(s.Claims, result.ID) })
	if known, ok := lo.Find(r.agenda.items, func(known *item) bool { return known.role == it.role && known.name == it.name }); ok {
		it.key, it.points = known.key, known.points
	}
	r.agenda.approvals[s.ID], r.agenda.recent[it.key] = true, true
	return it
}

// restore makes the approved edit the turn's candidate. The rules are lifted only for the very bytes that it leaves.
func (r *run) restore(ctx context.Context, t *turn, s *Settled) (err error) {
	if s.Kind == AskDeferral {
		t.tree, err = r.green.Defer(ctx, s.Points, s.Answer.Text)
		return err
	}
	if err := r.bringBack(ctx, t, s.Ref); err != nil || t.tree == t.from {
		return err
	}
	paths := lo.Uniq(lo.Map(s.Crossings, func(c world.Crossing, _ int) string { return c.Path }))
	why := fmt.Sprint("the owner approved it, in question ", s.ID, lo.Ternary(s.Answer.Text == "", "", ": "+text.Line(s.Answer.Text)))
	t.item.pinned, err = r.green.Pin(ctx, t.tree, paths, why)
	return err
}
