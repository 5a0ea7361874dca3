package runner

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/frontier"
)

// A Set is the active runners of one tree, as one. Its points index its own Functions.
type Set struct {
	// Functions holds each point once, however many runners see it.
	Functions []frontier.Function

	members []*member
	owners  []owned // of each point, the first runner to see it
	byID    map[string]int32
}

type member struct {
	Project
	name   string
	first  int     // how many points the set had before it
	points []int32 // the set's index of each of its own; nil if they are the same
}

type owned struct {
	*member
	point int32
}

// Add takes in a project.
func (s *Set) Add(runner string, p Project) {
	m, functions := &member{Project: p, name: runner, first: len(s.Functions)}, p.Functions()
	s.members = append(s.members, m)
	if len(s.Functions) == 0 {
		s.Functions, s.byID = slices.Clip(functions), nil
		s.owners = lo.Times(len(functions), func(i int) owned { return owned{m, int32(i)} })
		return
	}
	for i, f := range functions {
		at := s.Find(f.ID)
		if at < 0 {
			at = int32(len(s.Functions))
			s.Functions, s.owners, s.byID[f.ID] = append(s.Functions, f), append(s.owners, owned{m, int32(i)}), at
		}
		m.points = append(m.points, at)
	}
}

// RenewLast takes in the last project again, for one whose points are known only once checks have run.
func (s *Set) RenewLast() {
	last := s.members[len(s.members)-1]
	*s = Set{Functions: slices.Clip(s.Functions[:last.first]), owners: slices.Clip(s.owners[:last.first]), members: s.members[:len(s.members)-1]}
	s.Add(last.name, last.Project)
}

// Find returns the index of a point, or -1.
func (s *Set) Find(id string) int32 {
	if s.byID == nil {
		s.byID = make(map[string]int32, len(s.Functions))
		for i, f := range s.Functions {
			s.byID[f.ID] = int32(i)
		}
	}
	return lo.ValueOr(s.byID, id, -1)
}

// Project returns an active runner's project, or nil. It accepts a nil set.
func (s *Set) Project(runner string) Project {
	for _, m := range lo.FromPtr(s).members {
		if m.name == runner {
			return m.Project
		}
	}
	return nil
}

func (m *member) index(point int32) int32 {
	if m.points == nil {
		return point
	}
	return m.points[point]
}

// Unmeasurable says why a point cannot be traced, or "" if it can.
func (s *Set) Unmeasurable(point int32) string {
	return s.owners[point].Unmeasurable(s.owners[point].point)
}

// Risks estimates each point's risk from its source.
func (s *Set) Risks() []frontier.Risk {
	risks := make([]frontier.Risk, len(s.Functions))
	for _, m := range s.members {
		for i, risk := range m.Risks() {
			risks[m.index(int32(i))] = risk
		}
	}
	return risks
}

// Discover shows each runner the claims that name it.
func (s *Set) Discover(ctx context.Context, all []claims.Claim, rigour Rigour, slot string) error {
	for _, m := range s.members {
		wanted := lo.Filter(all, func(c claims.Claim, _ int) bool { return c.Test != "" && c.Tests.Runner == m.name })
		if err := m.Discover(ctx, wanted, rigour, slot); err != nil {
			return err
		}
	}
	return nil
}

// Listed is the tests that the source shows.
func (s *Set) Listed() Roll { return s.roll(Project.Listed) }

// Roll is the tests that are expected to run.
func (s *Set) Roll() Roll { return s.roll(Project.Roll) }

func (s *Set) roll(of func(Project) map[string][]Test) Roll {
	roll := Roll{}
	for _, m := range s.members {
		for unit, tests := range of(m.Project) {
			roll[Unit{m.name, unit}] = tests
		}
	}
	return roll
}

// Measure gives every selected test a result.
func (s *Set) Measure(ctx context.Context, selections map[Unit]Selection, rigour Rigour) (map[Unit]Report, error) {
	return s.gather(lo.Keys(selections), func(m *member, units []string) (map[string]Report, error) {
		return m.Measure(ctx, lo.SliceToMap(units, func(unit string) (string, Selection) { return unit, selections[Unit{m.name, unit}] }), rigour)
	})
}

// Separate gives each pooled test of the units a trace of its own.
func (s *Set) Separate(ctx context.Context, units []Unit) (map[Unit]Report, error) {
	return s.gather(units, func(m *member, units []string) (map[string]Report, error) { return m.Separate(ctx, units) })
}

func (s *Set) gather(units []Unit, ask func(*member, []string) (map[string]Report, error)) (map[Unit]Report, error) {
	all := map[Unit]Report{}
	for _, m := range s.members {
		if len(m.among(units)) == 0 {
			continue
		}
		reports, err := ask(m, m.among(units))
		if err != nil {
			return nil, err
		}
		for unit, report := range reports {
			all[Unit{m.name, unit}] = m.translate(report)
		}
	}
	return all, nil
}

func (m *member) among(units []Unit) []string {
	return lo.FilterMap(units, func(u Unit, _ int) (string, bool) { return u.Path, u.Runner == m.name })
}

func (m *member) translate(report Report) Report {
	if m.points == nil {
		return report
	}
	return lo.MapValues(report, func(r Result, _ string) Result {
		ran := make(map[int32]frontier.Lines, len(r.Trace.Points))
		for i, point := range r.Trace.Points {
			ran[m.points[point]] = r.Trace.Lines[i]
		}
		r.Trace = frontier.NewTrace(ran)
		return r
	})
}

// Work counts what all the runners have done so far.
func (s *Set) Work() (sum Work) {
	for _, m := range s.members {
		w := m.Work()
		sum = Work{sum.Built + w.Built, sum.Ran + w.Ran, sum.Reused + w.Reused}
	}
	return sum
}

// Role is the strictest role that any runner gives the file.
func (s *Set) Role(name string) (role Role) {
	for _, m := range s.members {
		role = max(role, m.Role(name))
	}
	return role
}

// Inspect reads files of any tree.
func (s *Set) Inspect(ctx context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	all := map[string]*fidelity.Facts{}
	for _, m := range s.members {
		facts, err := m.Inspect(ctx, lo.OmitByKeys(files, lo.Keys(all)))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, facts)
	}
	return all, nil
}

// Refuses says how a change alters what some runner's tests run or mean, or "" if it does not.
func (s *Set) Refuses(r fidelity.Revision) string {
	return lo.CoalesceOrEmpty(lo.Map(s.members, func(m *member, _ int) string { return m.Refuses(r) })...)
}

// Advice lists what a prompt says of the runners.
func (s *Set) Advice() []Advice {
	return lo.Compact(lo.UniqMap(s.members, func(m *member, _ int) Advice { return m.Advice() }))
}
