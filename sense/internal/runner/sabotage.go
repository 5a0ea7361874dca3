package runner

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/world/job"
)

// A Raid is a [Sabotage] by every runner of a set.
type Raid struct {
	Mutants []*frontier.Mutant

	set   *Set
	parts map[string]Sabotage
}

// Sabotage finds the mutants of the points with these indexes.
func (s *Set) Sabotage(ctx context.Context, points []int32) (*Raid, error) {
	r := &Raid{set: s, parts: map[string]Sabotage{}}
	for _, m := range s.members {
		part, err := m.Sabotage(ctx, lo.FilterMap(points, func(i int32, _ int) (int32, bool) { return s.owners[i].point, s.owners[i].member == m }))
		if err != nil {
			return nil, err
		}
		for _, mutant := range part.Mutants() {
			mutant.Function = m.index(mutant.Function)
		}
		r.parts[m.name], r.Mutants = part, append(r.Mutants, part.Mutants()...)
	}
	frontier.Name(r.Mutants)
	return r, nil
}

// Compile readies the mutants that have no status yet for the tests of these units.
func (r *Raid) Compile(ctx context.Context, units []Unit) error {
	for _, m := range r.set.members {
		if err := r.parts[m.name].Compile(ctx, m.among(units)); err != nil {
			return err
		}
	}
	return nil
}

// Process names the process that a unit's tests run in, and says what it costs to start one.
func (r *Raid) Process(u Unit) (Unit, time.Duration) {
	name, cost := r.parts[u.Runner].Process(u.Path)
	return Unit{u.Runner, name}, cost
}

// Try runs tests of one process against a mutant, or against none.
func (r *Raid) Try(ctx context.Context, mutant *frontier.Mutant, trial Trial) (int, Outcome, error) {
	return r.parts[trial.Tests[0].Runner].Try(ctx, mutant, trial)
}

// Against returns the job of a shell check so that it meets the mutant, or none.
func (r *Raid) Against(mutant *frontier.Mutant, j job.Job) job.Job {
	for _, m := range r.set.members {
		if part := r.parts[m.name]; len(part.Mutants()) > 0 {
			j = part.Against(lo.Ternary(mutant != nil && r.set.owners[mutant.Function].member == m, mutant, nil), j)
		}
	}
	return j
}
