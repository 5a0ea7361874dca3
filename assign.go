package recurve

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Assign picks from some of a tree's unmet claims and points as a run would, for an agent
// that works in the user's own checkout. It returns false if none is work for an agent.
func Assign(ctx context.Context, m *sense.Measurement, unmet []*sense.Result, points []frontier.Point) (actor.Turn, bool, error) {
	a := newAgenda()
	if err := a.refresh(ctx, m); err != nil {
		return actor.Turn{}, false, err
	}
	it, found := lo.Find(a.items, func(it *item) bool { return len(it.claims) > 0 && lo.Every(unmet, it.claims) })
	urgent := lo.Filter(unmet, func(r *sense.Result, _ int) bool { return r.Accepted() || r.Counts == sense.CountRegressed })
	switch {
	case len(urgent) > 0:
		it = &item{name: text.List(sense.IDs(urgent), mostListed), role: actor.Builder, claims: urgent}
	case !found && len(points) > 0:
		it = &item{name: frontierItem, role: actor.Author, points: lo.Slice(points, 0, frontierBatch)}
	case !found:
		return actor.Turn{}, false, nil
	}
	brief, err := it.brief(ctx, m, m)
	brief.InPlace, brief.Others = true, nil
	return actor.Turn{Role: it.role, Item: it.name, Prompt: brief.String()}, true, err
}
