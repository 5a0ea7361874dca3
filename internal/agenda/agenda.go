// Package agenda chooses what an agent works on next, and describes that for its prompt.
package agenda

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// An Item is what one turn is asked to do: meet claims, or cover points.
type Item struct {
	Name   string // RECURVE_ITEM
	Key    string // tells it from every other item
	Role   actor.Role
	Claims []*sense.Result
	Points []frontier.Point
	Pinned []sense.Exemption // the edits that the owner has approved for it
}

// Frontier is the name of an item of points.
const Frontier = "frontier"

const frontierBatch = 20

// Name is the name of an item of claims.
func Name(results []*sense.Result) string {
	const most = 5
	return text.List(sense.IDs(results), most)
}

// Rules say what a turn on the item may write.
func (it *Item) Rules(exemptions []sense.Exemption) sense.Rules {
	return sense.Rules{Role: string(it.Role), TestsOnly: it.Role == actor.Author, Scope: sense.Scope(it.Claims), Exemptions: exemptions}
}

// Brief describes the item as it stands in the tree that the turn starts from.
func (it *Item) Brief(ctx context.Context, green, current *sense.Measurement) (prompt.Brief, error) {
	referee, err := green.Referee(ctx)
	if err != nil {
		return prompt.Brief{}, err
	}
	mine := lo.Keyify(sense.IDs(it.Claims))
	isMine := func(r *sense.Result, _ int) bool { return lo.HasKey(mine, r.ID) }
	return prompt.Brief{
		Role: it.Role, Points: it.Points, Boundary: referee.Describe(), Runners: green.Advice(),
		Pinned: lo.Map(it.Pinned, func(e sense.Exemption, _ int) string { return e.Path }),
		Claims: lo.Filter(current.Results, isMine),
		Others: lo.Reject(current.Doable(), func(r *sense.Result, i int) bool { return isMine(r, i) || r.Status == sense.Waiting }),
		Waiting: lo.Filter(current.Unmet(), func(r *sense.Result, _ int) bool {
			return r.Status == sense.Waiting && r.Claim.Kind == claims.Never && lo.SomeBy(it.Claims, func(c *sense.Result) bool { return slices.Contains(r.Claim.Needs, c.Claim.ID) })
		}),
	}, nil
}

// An Agenda chooses items, and remembers which were tried.
type Agenda struct {
	items []*Item

	tries  map[string]int
	recent map[string]bool // tried since the last best
	parked map[string]bool
}

// New returns an agenda with no items.
func New() *Agenda {
	return &Agenda{tries: map[string]int{}, recent: map[string]bool{}}
}

// Refresh lists the work at the last green, in the order in which to take it.
func (a *Agenda) Refresh(ctx context.Context, green *sense.Measurement) error {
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
	a.items = lo.FilterMap(groups, func(results []*sense.Result, _ int) (*Item, bool) {
		name := Name(results)
		return &Item{Name: name, Key: name, Role: actor.Builder, Claims: results}, !a.parked[name]
	})
	if len(a.items) > 0 || len(accepted) > 0 {
		return nil
	}
	points, err := green.Points(ctx, false)
	for batch := range slices.Chunk(points, frontierBatch) {
		// The builder may delete what it is given, which an unmet claim may yet need.
		for _, role := range lo.Ternary(len(unmet) == 0, []actor.Role{actor.Author, actor.Builder}, []actor.Role{actor.Author}) {
			if key := string(role) + " " + batch[0].ID; !a.parked[key] && (role == actor.Builder || !green.OnlyReported(batch)) {
				a.items = append(a.items, &Item{Name: Frontier, Key: key, Role: role, Points: batch})
			}
		}
	}
	return err
}

// Pick returns the first item not tried since the last best, or else the first; or nil.
func (a *Agenda) Pick() *Item {
	it := lo.FindOrElse(a.items, lo.FirstOrEmpty(a.items), func(it *Item) bool { return !a.recent[it.Key] })
	if it != nil {
		a.tries[it.Key]++
		a.recent[it.Key] = true
	}
	return it
}

// Alternatives counts the items that have not been tried since the last best, and do not wait.
func (a *Agenda) Alternatives() int {
	return lo.CountBy(a.items, func(it *Item) bool { return !a.recent[it.Key] && !a.parked[it.Key] })
}

// Park replaces the items that wait. One that waits no longer is worth another try.
func (a *Agenda) Park(keys []string) {
	for _, key := range lo.Without(lo.Keys(a.parked), keys...) {
		delete(a.recent, key)
	}
	a.parked = lo.SliceToMap(keys, func(key string) (string, bool) { return key, true })
}

// Parks reports whether any item waits.
func (a *Agenda) Parks() bool { return len(a.parked) > 0 }

// Find returns the first item with this role and name, or nil.
func (a *Agenda) Find(role actor.Role, name string) *Item {
	return lo.FindOrElse(a.items, nil, func(it *Item) bool { return it.Role == role && it.Name == name })
}

// Take notes that an item is being tried, though Pick did not choose it.
func (a *Agenda) Take(it *Item) { a.recent[it.Key] = true }

// Recall notes a try of a resumed run since its last best. An item that was not given up comes first.
func (a *Agenda) Recall(role actor.Role, name string, givenUp bool) {
	if it, ok := lo.Find(a.items, func(it *Item) bool { return it.Role == role && it.Name == name && !a.recent[it.Key] }); ok {
		a.recent[it.Key], a.tries[it.Key] = givenUp, lo.Ternary(givenUp, 1, -1)
	}
}

// Progress notes a new best.
func (a *Agenda) Progress() { clear(a.recent) }
