package sense

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

// A checker is one test, or one shell check, of a GREEN claim.
type checker struct {
	*Result
	unit  runner.Unit
	test  string // empty for a shell check
	trace frontier.Trace
	cost  time.Duration
	alone bool // it passes without the other tests
}

func (r *Result) checkers() []checker {
	if r.Status != Green {
		return nil
	}
	if r.Claim.Test == "" {
		return []checker{{Result: r, trace: r.shell, cost: r.took, alone: true}}
	}
	var all []checker
	for _, test := range r.Tests {
		for _, name := range slices.Sorted(maps.Keys(r.verdicts(test))) {
			all = append(all, checker{r, test.Unit, name, test.result.Trace, test.result.Took, test.result.PassesAlone || r.Claim.Tests.Subtests()})
		}
	}
	return all
}

func checkersOf(results []*Result) []checker {
	all := lo.FlatMap(results, func(r *Result, _ int) []checker { return r.checkers() })
	slices.SortStableFunc(all, func(a, b checker) int { return cmp.Compare(a.cost, b.cost) })
	return all
}

// A hunt sets checkers on mutants.
type hunt struct {
	*runner.Raid
	m        *Measurement
	patient  bool
	controls sync.Map     // on this machine
	remote   lab.Controls // on workers
}

// newHunt compiles those mutants of the points that a checker reaches.
func (m *Measurement) newHunt(ctx context.Context, points []int32, checkers []checker) (*hunt, error) {
	sabotage, err := m.runners.Sabotage(ctx, points)
	if err != nil {
		return nil, err
	}
	reached, wanted := map[int32]frontier.Lines{}, lo.Keyify(points)
	var units []runner.Unit
	for _, c := range checkers {
		c.trace.AddTo(reached)
		if c.test != "" && slices.ContainsFunc(c.trace.Points, func(i int32) bool { return lo.HasKey(wanted, i) }) {
			units = append(units, c.unit)
		}
	}
	for _, mutant := range sabotage.Mutants {
		if reached[mutant.Function]&mutant.Reach == 0 {
			mutant.Status = frontier.Unreached
		}
	}
	shell := lo.FilterMap(checkers, func(c checker, _ int) (*Result, bool) { return c.Result, c.test == "" && len(c.trace.Points) > 0 })
	if err := m.prepareShell(ctx, shell); err != nil {
		return nil, err
	}
	return &hunt{Raid: sabotage, m: m}, sabotage.Compile(ctx, lo.Uniq(units))
}

// huntWithAll is a hunt by every GREEN claim.
func (m *Measurement) huntWithAll(ctx context.Context, points []int32) (*hunt, []checker, error) {
	hunted := lo.Keyify(points)
	near := lo.Filter(m.Results, func(r *Result, _ int) bool {
		return lo.SomeBy(r.Tests, func(t Test) bool {
			return lo.SomeBy(t.result.Trace.Points, func(i int32) bool { return lo.HasKey(hunted, i) })
		})
	})
	if err := m.separate(ctx, near); err != nil {
		return nil, nil, err
	}
	checkers := checkersOf(m.Results)
	h, err := m.newHunt(ctx, points, checkers)
	return h, checkers, err
}

// try returns a copy of the mutant with its fate. The checkers are sorted by cost.
func (h *hunt) try(ctx context.Context, mutant *frontier.Mutant, checkers []checker) (frontier.Mutant, error) {
	found := *mutant
	if found.Status != "" {
		return found, nil
	}
	covering := lo.Filter(checkers, func(c checker, _ int) bool { return c.trace.Ran(mutant.Function)&mutant.Reach != 0 })
	found.Status = lo.Ternary(len(covering) == 0, frontier.Unreached, frontier.Survived)
	for _, batch := range h.batches(covering) {
		by, outcome, sound, err := h.runControlled(ctx, mutant, batch)
		if fault, ok := errors.AsType[*job.Fault](err); ok && !fault.Outage {
			found.Status = frontier.Unsure
			continue
		} else if err != nil {
			return found, err
		}
		if outcome.Verdict == runner.Passed {
			continue
		}
		if !sound {
			found.Status = frontier.Unsure
			continue
		}
		found.By, found.Asserted = by, outcome.Asserted()
		found.Status = lo.Ternary(outcome.Verdict == runner.TimedOut, frontier.Hung, frontier.Killed)
		break
	}
	return found, nil
}

// batches groups checkers into processes. Starting one costs more than most
// tests, so the quick tests share one, and slow ones wait their turn.
func (h *hunt) batches(checkers []checker) [][]checker {
	const growth, longest = 8, 500
	type filling struct {
		index        int
		cost, budget time.Duration
	}
	var batches [][]checker
	open := map[runner.Unit]*filling{}
	alone, sociable := lo.FilterReject(checkers, func(c checker, _ int) bool { return c.alone })
	for _, c := range alone {
		if c.test == "" {
			batches = append(batches, []checker{c})
			continue
		}
		process, budget := h.Process(c.unit)
		f := open[process]
		if f == nil || f.cost+c.cost > f.budget || len(batches[f.index]) == longest {
			if f != nil {
				budget = f.budget * growth
			}
			f, batches = &filling{index: len(batches), budget: min(budget, time.Hour)}, append(batches, nil)
			open[process] = f
		}
		f.cost, batches[f.index] = f.cost+c.cost, append(batches[f.index], c)
	}
	// A test that needs the others runs with all that pass in its unit.
	for _, unit := range lo.UniqMap(sociable, func(c checker, _ int) runner.Unit { return c.unit }) {
		batches = append(batches, lo.Filter(checkersOf(h.m.Results), func(c checker, _ int) bool { return c.unit == unit }))
	}
	return batches
}

// patience is how long a check may take against a mutant before it counts as hung.
func (h *hunt) patience(usual time.Duration) time.Duration {
	return lo.Ternary(h.patient, 10*usual+3*time.Second, 5*usual+500*time.Millisecond)
}

// run returns the first claim of the batch that does not pass, with its outcome.
func (h *hunt) run(ctx context.Context, mutant *frontier.Mutant, batch []checker) (string, runner.Outcome, error) {
	if c := batch[0]; c.test == "" {
		j := h.Against(mutant, shellJob(c.Claim))
		const compiling = 10 * time.Second
		j.Limit, j.Travel = min(j.Limit, h.patience(c.cost)+compiling), job.Strictly
		result, err := h.m.runOnCleanTree(ctx, j)
		verdict := lo.ValueOr(map[Status]runner.Verdict{Green: runner.Passed, Red: runner.Failed}, shellStatus(c.Claim, result), runner.Crashed)
		if reading := h.m.readReports(c.Claim, result); reading != nil {
			verdict = reading.Verdict
		}
		return c.ID, runner.Outcome{Verdict: lo.Ternary(result.TimedOut, runner.TimedOut, verdict)}, err
	}
	_, start := h.Process(batch[0].unit)
	trial := runner.Trial{Brief: lo.SumBy(batch, func(c checker) time.Duration { return c.cost }) <= start}
	for _, c := range batch {
		trial.Tests, trial.Limits = append(trial.Tests, runner.Test{Unit: c.unit, Name: c.test}), append(trial.Limits, h.patience(c.cost))
		trial.Network = trial.Network || c.Claim.Network
	}
	i, outcome, err := h.Try(ctx, mutant, trial)
	if i < 0 || err != nil {
		return "", outcome, err
	}
	return batch[i].ID, outcome, nil
}

// runControlled also says of a failure whether the batch passes on the same machine with no mutant switched on. Without that, it shows nothing.
func (h *hunt) runControlled(ctx context.Context, mutant *frontier.Mutant, batch []checker) (by string, outcome runner.Outcome, sound bool, err error) {
	key := strings.Join(lo.Map(batch, func(c checker, _ int) string { return c.ID + " " + c.unit.Path + " " + c.test }), "\n")
	control := func(ctx context.Context) (bool, error) {
		_, outcome, err := h.run(ctx, nil, batch)
		return outcome.Verdict == runner.Passed, err
	}
	sound, err = h.m.bench.Vouch(ctx, &h.remote, key, func(ctx context.Context) (_ bool, err error) {
		by, outcome, err = h.run(ctx, mutant, batch)
		return outcome.Verdict != runner.Passed, err
	}, control)
	if err == nil && !sound && outcome.Verdict != runner.Passed {
		once, _ := h.controls.LoadOrStore(key, sync.OnceValues(func() (bool, error) { return control(lab.Here(ctx)) }))
		sound, err = once.(func() (bool, error))()
	}
	return by, outcome, sound, err
}

// firstKill tries mutants in order, and returns the first that is killed as enough demands; or nil.
func (h *hunt) firstKill(ctx context.Context, mutants []*frontier.Mutant, checkers []checker, enough func(frontier.Mutant) bool) (*frontier.Mutant, error) {
	for _, mutant := range mutants {
		if found, err := h.try(ctx, mutant, checkers); err != nil || found.Status == frontier.Killed && enough(found) {
			return &found, err
		}
	}
	return nil, nil
}
