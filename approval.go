package recurve

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Owner is the role of a turn that makes a deferral.
const Owner actor.Role = "owner"

// approved returns the next item that starts from what the owner has approved, or nil.
func (r *run) approved() *item {
	s, ok := lo.Find(r.mem().Settled, func(s Settled) bool { return s.Due && !r.approvals[s.ID] && !r.moot(s.Question) })
	if !ok {
		return nil
	}
	it := &agenda.Item{Name: s.Item, Key: lo.FirstOr(s.Parks, s.Item), Role: lo.Ternary(s.Kind == AskDeferral, Owner, s.Role)}
	it.Claims = lo.Filter(r.green.Unmet(), func(result *sense.Result, _ int) bool { return slices.Contains(s.Claims, result.ID) })
	if known := r.agenda.Find(it.Role, it.Name); known != nil {
		it.Key, it.Points = known.Key, known.Points
	}
	r.approvals[s.ID] = true
	r.agenda.Take(it)
	return &item{Item: it, approval: &s}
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
	t.item.Pinned, err = r.green.Pin(ctx, t.tree, paths, why)
	return err
}
