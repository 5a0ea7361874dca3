package agenda

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense"
)

// Assign picks from some of a tree's unmet claims and points as a run would, for an agent
// that works in the user's own checkout. It returns false if none is work for an agent.
func Assign(ctx context.Context, m *sense.Measurement, unmet []*sense.Result, points []frontier.Point) (actor.Turn, bool, error) {
	a := New()
	if err := a.Refresh(ctx, m); err != nil {
		return actor.Turn{}, false, err
	}
	it, found := lo.Find(a.items, func(it *Item) bool { return len(it.Claims) > 0 && lo.Every(unmet, it.Claims) })
	urgent := lo.Filter(unmet, func(r *sense.Result, _ int) bool { return r.Accepted() || r.Counts == sense.CountRegressed })
	switch {
	case len(urgent) > 0:
		it = &Item{Name: Name(urgent), Role: actor.Builder, Claims: urgent}
	case !found && len(points) > 0:
		it = &Item{Name: Frontier, Role: actor.Author, Points: lo.Slice(points, 0, frontierBatch)}
	case !found:
		return actor.Turn{}, false, nil
	}
	brief, err := it.Brief(ctx, m, m)
	brief.InPlace, brief.Others = true, nil
	return actor.Turn{Role: it.Role, Item: it.Name, Prompt: brief.String()}, true, err
}

// FirstTurn returns the turn that a run would start with, or false if it would start no agent.
func FirstTurn(ctx context.Context, base *sense.Measurement) (actor.Turn, bool, error) {
	a := New()
	if err := a.Refresh(ctx, base); err != nil || len(a.items) == 0 {
		return actor.Turn{}, false, err
	}
	it := a.Pick()
	brief, err := it.Brief(ctx, base, base)
	return actor.Turn{Role: it.Role, Item: it.Name, Cycle: 1, Prompt: brief.String()}, true, err
}
