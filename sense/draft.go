package sense

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/world"
)

// A Draft is what is left of a planning author's tree.
type Draft struct {
	Tree   world.Tree
	Kept   []world.Change
	Undone []world.Crossing
}

// Confine holds a planning author to the other side of the boundary: it may add, edit and delete checks, and any
// other change since start is undone. closed has the first word on every path, and the only word in the contract.
func (m *Measurement) Confine(ctx context.Context, start, tree world.Tree, closed world.Boundary) (d Draft, err error) {
	if m, err = m.withRunnersOf(ctx, tree); err != nil {
		return d, err
	}
	if tree, err = m.swept(ctx, tree); err != nil {
		return d, err
	}
	changes, err := m.bench.Repo.Diff(ctx, start, tree)
	if err != nil {
		return d, err
	}
	if d.Undone, err = m.reviewDraft(ctx, changes, closed); err != nil {
		return d, err
	}
	crossed := lo.KeyBy(d.Undone, func(c world.Crossing) string { return c.Path })
	refused, kept := lo.FilterReject(changes, func(c world.Change, _ int) bool { return lo.HasKey(crossed, c.Path) })
	d.Kept = kept
	d.Tree, err = m.bench.Repo.Put(ctx, tree, lo.Map(refused, func(c world.Change, _ int) world.File { return c.Old })...)
	return d, err
}

func (m *Measurement) reviewDraft(ctx context.Context, changes []world.Change, closed world.Boundary) ([]world.Crossing, error) {
	referee, err := m.Referee(ctx)
	if err != nil {
		return nil, err
	}
	texts, tooLarge, err := m.readChanges(ctx, changes)
	if err != nil || tooLarge != nil {
		return tooLarge, err
	}
	crossings := world.Boundary(func(name string) string {
		if why := closed(name); why != "" || claims.InContract(name) {
			return why
		}
		// Only today's tree says what a check is made of, or a draft could turn any file into one by naming it.
		isCheck := referee.IsCheck(name) || m.isTestFile(name) || m.isFixture(name)
		return lo.CoalesceOrEmpty(referee.fixed(name), lo.Ternary(isCheck, "", "it is no test, fixture or probe, so it is for the builder to write"))
	}).Crossings(m.bench.Files, changes)
	for _, change := range changes {
		if change.New.IsLink() {
			crossings = append(crossings, world.Crossing{Path: change.Path, Rule: world.RuleBoundary, Why: "it is a link"})
		}
	}
	for _, f := range m.scanner(Rules{}, referee).Scan(lo.Values(texts)) {
		if f.Rule == fidelity.Secret {
			crossings = append(crossings, crossingOf(f))
		}
	}
	return lo.UniqBy(crossings, func(c world.Crossing) string { return c.Path }), nil
}

// withRunnersOf returns a copy for judging a draft, which may be the first to name a test runner.
// It knows that runner's test files, and its referee is still this tree's.
func (m *Measurement) withRunnersOf(ctx context.Context, draft world.Tree) (*Measurement, error) {
	drafted, err := LoadContract(ctx, m.bench.Repo, draft)
	if _, invalid := errors.AsType[*claims.Error](err); invalid {
		return m, nil // its author is told of that once the draft is measured
	} else if err != nil {
		return nil, err
	}
	first := lo.Filter(drafted.Claims, func(c claims.Claim, _ int) bool { return m.runners.Project(c.Tests.Runner) == nil })
	if _, err := m.Referee(ctx); err != nil || len(first) == 0 {
		return m, err
	}
	contract, wider := *m.Contract, *m
	contract.Claims = slices.Concat(contract.Claims, first)
	opened, err := m.sensor.open(ctx, Request{Tree: m.Tree, Head: m.bench.Head, Contract: &contract})
	if err != nil {
		return nil, err
	}
	wider.runners = opened.runners
	return &wider, nil
}

// HasGo reports whether the tree has a Go module.
func (m *Measurement) HasGo() bool { return len(m.project.Modules) > 0 }

// Passes reports whether the check passes, even if it has never been seen to fail.
func (r *Result) Passes() bool { return r.Status == Green || r.Reason == unseenReason }

// Mute reports whether the claim must be seen to fail, and its tests, which cannot run yet, seem to assert nothing.
// That is read from their source, so it may be wrong about an assertion library.
func (r *Result) Mute() bool {
	return r.mustFail() && len(r.Claim.Traps) == 0 && len(r.Tests) > 0 && lo.EveryBy(r.Tests, func(t Test) bool { return t.result.Mute })
}
