package sense

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/world"
)

const unseenReason = "it passes, but has never been seen to fail, and no trap or sabotage turns it RED; have it assert a result, make it a guard, or give it a trap"

// checkHash identifies a check, so that editing it voids the ledger's proof. The ledger stores it.
func (m *Measurement) checkHash(r *Result) string {
	c := r.Claim
	h := cache.NewHasher(c.Check())
	h.Add(c.Report...)
	for _, test := range r.Tests {
		h.Add(test.Check(), test.Body)
	}
	files := lo.Map(c.Traps, func(trap string, _ int) string { return c.Path(trap) })
	if c.Probe != "" {
		files = slices.Concat(files, []string{c.Path(c.Probe)}, m.Contract.Files.Under(c.TrapDir()))
	}
	for _, name := range files {
		h.Add(string(m.Contract.Files[name]))
	}
	return h.Key()
}

// requireSeenRed breaks each goal and counterexample that passes and cannot be made to fail.
func (m *Measurement) requireSeenRed(ctx context.Context) error {
	slot := func(r *Result) string { return cache.Key("proof", r.ID) }
	type proof struct{ Key, SeenRed string }
	key := func(r *Result) string { return m.bench.Content() + m.checkHash(r) }
	var unseen []*Result
	for _, r := range lo.Filter(m.Results, func(r *Result, _ int) bool { return r.mustFail() }) {
		var known proof
		switch entry := m.Contract.Ledger.Claims[r.ID]; {
		case entry.SeenRed != "" && entry.Check == m.checkHash(r):
			r.SeenRed = entry.SeenRed
		case r.Status == Red && r.Failed:
			r.SeenRed = failedBefore
		case r.Status == Green && r.SeenRed != "" && len(r.Claim.Traps) > 0:
			m.bench.Cache.Put(slot(r), proof{key(r), r.SeenRed})
		case r.Status != Green || r.SeenRed != "":
		case m.Rigour == Incremental && m.bench.Cache.Get(slot(r), &known) && known.Key == key(r):
			r.SeenRed = known.SeenRed
		default:
			unseen = append(unseen, r)
		}
	}
	for _, r := range unseen {
		if err := m.fireTraps(ctx, r); err != nil {
			return err
		}
	}
	if _, err := m.sabotage(ctx, lo.Filter(unseen, func(r *Result, _ int) bool { return r.SeenRed == "" }), nil); err != nil {
		return err
	}
	for _, r := range unseen {
		m.bench.Cache.Put(slot(r), proof{key(r), r.SeenRed})
	}
	for _, r := range m.Results {
		if r.mustFail() && r.Status == Green && r.SeenRed == "" {
			r.set(Broken, unseenReason)
			r.Faulty = true
		}
	}
	return nil
}

func (m *Measurement) fireTraps(ctx context.Context, r *Result) error {
	for _, trap := range r.Claim.Traps {
		outcome, err := m.fire(ctx, r.Claim, m.Contract.Files[r.Claim.Path(trap)])
		if outcome == sprung {
			r.SeenRed = "the trap " + trap
			break
		}
		if err != nil {
			return err
		}
		r.Output += fmt.Sprintf("the trap %s %s\n", trap, outcome)
	}
	r.Output = lo.Ternary(r.SeenRed == "", strings.TrimSpace(r.Output), "")
	return nil
}

// requireTraps breaks each of these claims that is GREEN, and that one of its traps does not turn RED.
// A pattern's guards share their traps.
func (m *Measurement) requireTraps(ctx context.Context, ids []string) error {
	for _, results := range lo.PartitionBy(m.Results, func(r *Result) string { return r.Claim.ID }) {
		claim := results[0].Claim
		for _, trap := range claim.Traps {
			if !slices.Contains(ids, claim.ID) || !lo.EveryBy(results, func(r *Result) bool { return r.Status == Green }) {
				break
			}
			outcome, err := m.fire(ctx, claim, m.Contract.Files[claim.Path(trap)])
			if err != nil {
				return err
			}
			for _, r := range results {
				if r.SeenRed = "the trap " + trap; outcome != sprung {
					r.set(Broken, "the trap "+trap+" does not turn it RED; mend the check, or save a new `git diff` as "+claim.Path(trap))
					r.SeenRed, r.Output, r.Faulty = "", "the trap "+trap+" "+outcome, true
				}
			}
		}
	}
	return nil
}

// sprung is what [Measurement.fire] says of a trap that turns its claim RED.
const sprung = "turns it RED"

// fire measures one claim on this tree with a patch applied, and says how that went.
func (m *Measurement) fire(ctx context.Context, claim claims.Claim, patch []byte) (string, error) {
	m.bench.Progress("firing a trap of "+claim.ID, 0, 0)
	tree, err := m.bench.Repo.Apply(ctx, m.Tree, patch)
	if failure, ok := errors.AsType[*world.GitError](err); ok {
		return "does not apply: " + failure.Stderr, nil
	} else if err != nil {
		return "", err
	}
	claim.Needs = nil
	alone := &claims.Contract{Settings: m.Contract.Settings, Files: m.Contract.Files, Claims: []claims.Claim{claim}}
	wrong, err := m.sensor.check(ctx, Request{Tree: tree, Head: m.bench.Head, Contract: alone, Rigour: Fresh, slot: "trap"})
	switch {
	case err != nil:
		return "", err
	case slices.ContainsFunc(wrong.Results, func(r *Result) bool { return r.Status == Red && r.Failed }):
		return sprung, nil
	}
	return fmt.Sprintf("leaves it %s: %s", wrong.Results[0].Status, wrong.Results[0].Reason), nil
}

// How many of the functions that a check runs are sabotaged in each round.
// Nearly every honest check is proven in the first.
var rounds = []int{8, 64, 256}

// sabotage looks, for each result that lacks one, for a mutant that makes an
// assertion fail. A crash is not enough: a test that asserts nothing crashes too.
// New points come first, then those that the fewest checks run. It returns
// the results that had no mutant to try among the points that only accepts; nil accepts all.
func (m *Measurement) sabotage(ctx context.Context, results []*Result, only func(point int32, _ int) bool) (untried []*Result, err error) {
	if len(results) == 0 {
		return nil, nil
	}
	if err := m.separate(ctx, results); err != nil {
		return nil, err
	}
	untried = results
	coverers, ranked := m.coverers(), map[*Result][]int32{}
	rank := func(i int32) int {
		return lo.Ternary(m.isNew(m.runners.Functions[i]), 0, 1)
	}
	for _, r := range results {
		ranked[r] = lo.Uniq(lo.FlatMap(r.checkers(), func(c checker, _ int) []int32 { return c.trace.Points }))
		if only != nil {
			ranked[r] = lo.Filter(ranked[r], only)
		}
		slices.SortStableFunc(ranked[r], func(a, b int32) int { return cmp.Or(rank(a)-rank(b), coverers[a]-coverers[b]) })
	}
	for _, size := range rounds {
		results = lo.Filter(results, func(r *Result, _ int) bool { return r.SeenRed == "" && len(ranked[r]) > 0 })
		if len(results) == 0 {
			break
		}
		turn := map[*Result][]int32{}
		for _, r := range results {
			turn[r], ranked[r] = lo.Slice(ranked[r], 0, size), lo.Drop(ranked[r], size)
		}
		tried, err := m.sabotageRound(ctx, turn)
		if err != nil {
			return nil, err
		}
		untried = lo.Without(untried, tried...)
	}
	return untried, nil
}

func (m *Measurement) sabotageRound(ctx context.Context, turn map[*Result][]int32) (tried []*Result, err error) {
	h, err := m.newHunt(ctx, slices.Sorted(slices.Values(lo.Union(lo.Values(turn)...))), checkersOf(lo.Keys(turn)))
	if err != nil {
		return nil, err
	}
	byPoint := lo.GroupBy(h.Mutants, func(mutant *frontier.Mutant) int32 { return mutant.Function })
	group, ctx := m.shellGroup(ctx)
	for r, points := range turn {
		mutants := lo.FlatMap(points, func(i int32, _ int) []*frontier.Mutant { return byPoint[i] })
		if slices.ContainsFunc(mutants, func(mutant *frontier.Mutant) bool { return mutant.Status == "" }) {
			tried = append(tried, r)
		}
		group.Go(func() error {
			m.bench.Progress("sabotaging what "+r.ID+" runs", 0, 0)
			kill, err := h.firstKill(ctx, mutants, checkersOf([]*Result{r}), func(k frontier.Mutant) bool { return k.Asserted && k.By == r.ID })
			if kill != nil && err == nil {
				r.SeenRed, r.Output = fmt.Sprintf("a mutant of %s: %s", kill.Point, kill.Change), ""
			}
			return err
		})
	}
	return tried, group.Wait()
}
