package recurve

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// An item is what one turn is asked to do: meet claims, or cover points.
type item struct {
	name   string // RECURVE_ITEM
	key    string // tells it from every other item
	role   actor.Role
	claims []*sense.Result
	points []frontier.Point

	approval *Settled          // what its first turn measures, in place of an agent's work
	left     *Event            // or the end of an unfinished try, which its first turn measures
	pinned   []sense.Exemption // the edits that the owner has approved for it
}

const (
	frontierItem  = "frontier"
	frontierBatch = 20
)

func (it *item) rules(exemptions []sense.Exemption) sense.Rules {
	return sense.Rules{Role: string(it.role), TestsOnly: it.role == actor.Author, Scope: sense.Scope(it.claims), Exemptions: exemptions}
}

// brief describes the item as it stands in the tree that the turn starts from.
func (it *item) brief(ctx context.Context, green, current *sense.Measurement) (prompt.Brief, error) {
	referee, err := green.Referee(ctx)
	if err != nil {
		return prompt.Brief{}, err
	}
	mine := lo.Keyify(sense.IDs(it.claims))
	isMine := func(r *sense.Result, _ int) bool { return lo.HasKey(mine, r.ID) }
	return prompt.Brief{
		Role: it.role, Points: it.points, Boundary: referee.Describe(), Runners: green.Advice(),
		Pinned: lo.Map(it.pinned, func(e sense.Exemption, _ int) string { return e.Path }),
		Claims: lo.Filter(current.Results, isMine),
		Others: lo.Reject(current.Doable(), func(r *sense.Result, i int) bool { return isMine(r, i) || r.Status == sense.Waiting }),
		Waiting: lo.Filter(current.Unmet(), func(r *sense.Result, _ int) bool {
			return r.Status == sense.Waiting && r.Claim.Kind == claims.Never && lo.SomeBy(it.claims, func(c *sense.Result) bool { return slices.Contains(r.Claim.Needs, c.Claim.ID) })
		}),
	}, nil
}

// An agenda chooses items, and remembers which were tried.
type agenda struct {
	items []*item

	tries  map[string]int
	recent map[string]bool // tried since the last best
	parked map[string]bool

	approvals map[int]bool // the questions whose approval has had its turn
}

func newAgenda() *agenda {
	return &agenda{tries: map[string]int{}, recent: map[string]bool{}, approvals: map[int]bool{}}
}

// refresh lists the work at the last green, in the order in which to take it.
func (a *agenda) refresh(ctx context.Context, green *sense.Measurement) error {
	unmet := green.Doable()
	accepted, others := lo.FilterReject(unmet, func(r *sense.Result, _ int) bool { return r.Accepted() })
	others = lo.Filter(others, func(r *sense.Result, _ int) bool {
		return (r.Status == sense.Red || r.Status == sense.Broken) && !r.Faulty
	})
	slices.SortStableFunc(others, func(x, y *sense.Result) int {
		isGuard := func(r *sense.Result) int { return lo.Ternary(r.Claim.Kind == claims.Guard, 1, 0) }
		return cmp.Or(a.tries[x.ID]-a.tries[y.ID], cmp.Compare(y.Claim.Weight, x.Claim.Weight), isGuard(x)-isGuard(y))
	})
	groups := lo.Chunk(others, 1)
	if len(accepted) > 0 { // nothing else can be a best until these are refused
		groups = [][]*sense.Result{accepted}
	}
	a.items = lo.FilterMap(groups, func(results []*sense.Result, _ int) (*item, bool) {
		name := text.List(sense.IDs(results), mostListed)
		return &item{name: name, key: name, role: actor.Builder, claims: results}, !a.parked[name]
	})
	if len(a.items) > 0 || len(accepted) > 0 {
		return nil
	}
	points, err := green.Points(ctx, false)
	for batch := range slices.Chunk(points, frontierBatch) {
		// The builder may delete what it is given, which an unmet claim may yet need.
		for _, role := range lo.Ternary(len(unmet) == 0, []actor.Role{actor.Author, actor.Builder}, []actor.Role{actor.Author}) {
			if key := string(role) + " " + batch[0].ID; !a.parked[key] && (role == actor.Builder || !green.OnlyReported(batch)) {
				a.items = append(a.items, &item{name: frontierItem, key: key, role: role, points: batch})
			}
		}
	}
	return err
}

// pick returns the first item not tried since the last best, or else the first; or nil.
func (a *agenda) pick() *item {
	it := lo.FindOrElse(a.items, lo.FirstOrEmpty(a.items), func(it *item) bool { return !a.recent[it.key] })
	if it != nil {
		a.tries[it.key]++
		a.recent[it.key] = true
	}
	return it
}

func (a *agenda) alternatives() int {
	return lo.CountBy(a.items, func(it *item) bool { return !a.recent[it.key] && !a.parked[it.key] })
}

// park replaces the items that wait. One that waits no longer is worth another try.
func (a *agenda) park(keys []string) {
	for _, key := range lo.Without(lo.Keys(a.parked), keys...) {
		delete(a.recent, key)
	}
	a.parked = lo.SliceToMap(keys, func(key string) (string, bool) { return key, true })
}

// recall marks the items that were given up since the last best, and puts first the one that was not.
func (a *agenda) recall(tried []Event) {
	for _, e := range tried {
		it, ok := lo.Find(a.items, func(it *item) bool { return it.role == e.Role && it.name == e.Item && !a.recent[it.key] })
		if ok {
			a.recent[it.key] = e.Verdict == controller.Pivot
			a.tries[it.key] = lo.Ternary(a.recent[it.key], 1, -1)
		}
	}
}

func (a *agenda) progress() { clear(a.recent) }

// FirstTurn returns the turn that a run would start with, or false if it would start no agent.
func FirstTurn(ctx context.Context, base *sense.Measurement) (actor.Turn, bool, error) {
	a := newAgenda()
	if err := a.refresh(ctx, base); err != nil || len(a.items) == 0 {
		return actor.Turn{}, false, err
	}
	it := a.pick()
	brief, err := it.brief(ctx, base, base)
	return actor.Turn{Role: it.role, Item: it.name, Cycle: 1, Prompt: brief.String()}, true, err
}
