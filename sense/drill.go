package sense

import (
	"context"
	"path"
	"slices"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
)

// Drill sabotages the points of the chosen packages, or of all, and returns every mutant's fate.
func (m *Measurement) Drill(ctx context.Context, packages []claims.Selector) ([]frontier.Mutant, error) {
	return m.drill(ctx, packages, false)
}

// DrillPatiently is [Measurement.Drill] for a caller that takes a hang for a kill. It waits longer,
// so that neither a busy machine nor a mutant that is merely slow makes a survivor seem to hang.
func (m *Measurement) DrillPatiently(ctx context.Context, packages []claims.Selector) ([]frontier.Mutant, error) {
	return m.drill(ctx, packages, true)
}

func (m *Measurement) drill(ctx context.Context, packages []claims.Selector, patient bool) ([]frontier.Mutant, error) {
	points := m.pointsWhere(func(_ int32, f frontier.Function) bool {
		return len(packages) == 0 || slices.ContainsFunc(packages, func(s claims.Selector) bool { return s.InPackage(path.Dir(f.File)) || s.Dir == f.File })
	})
	h, checkers, err := m.huntWithAll(ctx, points)
	if err != nil {
		return nil, err
	}
	h.patient = patient
	fates := make([]frontier.Mutant, len(h.Mutants))
	var done atomic.Int64
	group, ctx := m.shellGroup(ctx)
	for i, mutant := range h.Mutants {
		group.Go(func() (err error) {
			fates[i], err = h.try(ctx, mutant, checkers)
			m.bench.Progress("trying mutants", int(done.Add(1)), len(fates))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	known := m.pins()
	for i, fate := range fates {
		if m.excuses(fate) {
			fates[i].Status = frontier.Excused
		}
		known.Points[fate.Point] = known.Points[fate.Point] || fate.Status == frontier.Killed
	}
	m.bench.Cache.Put(pinsSlot, known)
	return fates, nil
}

// excuses reports whether the owner has said why nothing notices a mutant. A function's deferral speaks only for lines that nothing runs.
func (m *Measurement) excuses(mutant frontier.Mutant) bool {
	deferred := func(id string) bool { return m.Contract.Deferrals.Holds(id, m.runners.Functions[mutant.Function].Body) }
	if mutant.Status == frontier.Unreached {
		return deferred(mutant.ID) || deferred(mutant.Point)
	}
	return mutant.Status == frontier.Survived && deferred(mutant.ID)
}

// Bodies maps the ids of a tree's points, and of the mutants among ids, to the hashes of their functions' bodies.
// It runs no check, so it is not complete where reports give points.
func (s *Sensor) Bodies(ctx context.Context, req Request, ids []string) (_ map[string]string, complete bool, _ error) {
	m, err := s.open(ctx, req)
	if err != nil {
		return nil, false, err
	}
	bodies := lo.SliceToMap(m.runners.Functions, func(f frontier.Function) (string, string) { return f.ID, f.Body })
	mutated := lo.FilterMap(ids, func(id string, _ int) (string, bool) { return frontier.PointOf(id), !lo.HasKey(bodies, id) })
	raid, err := m.runners.Sabotage(ctx, m.pointsWhere(func(_ int32, f frontier.Function) bool { return slices.Contains(mutated, f.ID) }))
	if err != nil {
		return nil, false, err
	}
	for _, mutant := range raid.Mutants {
		bodies[mutant.ID] = bodies[mutant.Point]
	}
	return bodies, m.reports == nil, nil
}

func (m *Measurement) pointsWhere(keep func(int32, frontier.Function) bool) []int32 {
	return lo.FilterMap(m.runners.Functions, func(f frontier.Function, i int) (int32, bool) { return int32(i), keep(int32(i), f) })
}

// pins says which points a drill of this very tree found pinned.
type pins struct {
	Key    string
	Points map[string]bool
}

const pinsSlot = "pins"

func (m *Measurement) pins() pins {
	var known pins
	if key := m.bench.Content(); !m.bench.Cache.Get(pinsSlot, &known) || known.Key != key || known.Points == nil {
		return pins{key, map[string]bool{}}
	}
	return known
}

// isNew reports whether the run added or changed the function.
func (m *Measurement) isNew(f frontier.Function) bool {
	before := m.origin.runners
	i := before.Find(f.ID)
	return i < 0 || before.Functions[i].Body != f.Body
}

// requirePins puts new code back on the frontier if the contract wants it
// pinned and no claim notices its sabotage. Code with no mutant has nothing to notice.
func (m *Measurement) requirePins(ctx context.Context) error {
	if m.Contract.Settings.NewCode != claims.NewCodePinned {
		return nil
	}
	points := m.pointsWhere(func(i int32, f frontier.Function) bool {
		return m.points[i].State == frontier.Covered && m.isNew(f) && !m.Contract.Deferrals.Holds(f.ID, f.Body)
	})
	if len(points) == 0 {
		return nil
	}
	h, checkers, err := m.huntWithAll(ctx, points)
	if err != nil {
		return err
	}
	valid := lo.Filter(h.Mutants, func(mutant *frontier.Mutant, _ int) bool { return mutant.Status != frontier.Invalid })
	group, ctx := m.shellGroup(ctx)
	for i, mutants := range lo.GroupBy(valid, func(mutant *frontier.Mutant) int32 { return mutant.Function }) {
		group.Go(func() error {
			kill, err := h.firstKill(ctx, mutants, checkers, func(frontier.Mutant) bool { return true })
			if m.points[i].State = frontier.Pinned; kill == nil {
				m.points[i].State, m.points[i].Note = frontier.Uncovered, "it is run, but no claim notices when it is sabotaged"
			}
			return err
		})
	}
	return group.Wait()
}
