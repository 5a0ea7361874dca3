// Package planning takes a goal from its file to a suite for the owner to review. An author drafts the checks,
// and those that could show nothing are sent back.
package planning

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Stage is one of the author's two tasks. Each call is a new process, with this as its RECURVE_ITEM.
type Stage string

// The stages.
const (
	Drafting Stage = "plan"
	Sealing  Stage = "seal"
)

// A drafter drafts one suite.
type drafter struct {
	Lab    *lab.Lab // for the author's checkout
	Sensor *sense.Sensor
	Author actor.Actor
	Base   *sense.Measurement // of the tree that the draft is for
	Suite  string
	Goal   *admission.Goal
	Tries  int // for each stage

	Observe func(Try)
	Report  func(actor.Activity)

	Spent actor.Usage
}

// A Try is one turn of the author. It is observed as it starts, and again when it has Ended.
type Try struct {
	Stage  Stage
	Number int
	Ended  bool
	Faults []string
}

// A Draft is the state of the author's work.
type Draft struct {
	Tree    world.Tree // as it would be committed, if it has no Faults
	Faults  []string
	Blocked string // why the author gave up
	// Baseline has every check run on the tree, whatever it needs. It is nil if the contract does not load.
	Baseline *sense.Measurement
}

// Sound reports whether the draft can go to the owner.
func (d Draft) Sound() bool { return d.Baseline != nil && len(d.Faults) == 0 && d.Blocked == "" }

// Draft has the visible checks written. Even with an error, the draft has the author's last work.
func (p *drafter) Draft(ctx context.Context) (Draft, error) {
	start, err := p.Lab.Repo.Write(ctx, p.Base.Tree, claims.Files{claims.GoalFile(p.Suite): p.Goal.Bytes()})
	if err != nil {
		return Draft{}, err
	}
	closed := func(name string) string {
		inSuite := path.Dir(name) != claims.SuitesDir && paths.Match([]string{claims.SuitesDir}, name)
		switch {
		case !claims.InContract(name):
			return ""
		case !inSuite:
			return "of the contract, a draft may change only claims, probes and traps"
		}
		return lo.Ternary(path.Base(name) == path.Base(claims.GoalFile(p.Suite)), "only the owner changes a goal", "")
	}
	left, doubted := p.Tries, false
	return p.revise(ctx, Drafting, start, p.Base, closed, func(ctx context.Context, tree world.Tree, _ []world.Change) (Draft, error) {
		d, err := p.baseline(ctx, tree)
		if left--; d.Baseline == nil {
			return d, err
		}
		d.Faults = append(draftFaults(p.Suite, p.Base.ByID(), d.Baseline), untraced(d.Baseline.Contract)...)
		// This is a guess, so it goes back once and never costs the plan. After that the page shows it.
		if mute := muteFaults(p.Suite, d.Baseline); len(mute) > 0 && left > 0 && !doubted {
			d.Faults, doubted = append(d.Faults, mute...), true
		}
		return d, err
	})
}

type examiner func(ctx context.Context, tree world.Tree, changes []world.Change) (Draft, error)

// revise gives the author its tries, each starting from the last, until examine finds no fault.
func (p *drafter) revise(ctx context.Context, stage Stage, start world.Tree, base *sense.Measurement, closed world.Boundary, examine examiner) (Draft, error) {
	d, from := Draft{}, start
	for n := 1; n <= p.Tries && !d.Sound() && d.Blocked == ""; n++ {
		p.Observe(Try{Stage: stage, Number: n})
		brief := prompt.Plan{Sealing: stage == Sealing, Suite: p.Suite, Assertions: p.Goal.Assertions, Claims: base.Contract.Claims, Go: base.HasGo(), Faults: d.Faults}
		product, reply, notes, err := p.turn(ctx, from, actor.Turn{Role: actor.Author, Item: string(stage), Cycle: n, Prompt: brief.String()})
		if d = (Draft{Tree: product.Tree, Blocked: reply.Blocked}); err != nil || d.Blocked != "" {
			return d, err
		}
		confined, err := base.Confine(ctx, start, product.Tree, closed)
		if err != nil {
			return d, err
		}
		from = confined.Tree
		undone := lo.Map(confined.Undone, func(c world.Crossing, _ int) string { return c.String() + "; that change was undone" })
		if d, err = examine(ctx, from, confined.Kept); err != nil {
			return Draft{Tree: from}, err
		}
		if d.Faults = slices.Concat(undone, ignoredFaults(product.Ignored), d.Faults); len(d.Faults) > 0 {
			d.Faults = slices.Concat(notes, d.Faults)
		}
		p.Observe(Try{stage, n, true, d.Faults})
	}
	return d, nil
}

// turn calls the author once. A failure that only costs a try is a note, since the checkout may hold good work.
func (p *drafter) turn(ctx context.Context, from world.Tree, turn actor.Turn) (product world.Product, reply actor.Reply, notes []string, err error) {
	product.Tree = from
	limits := p.Base.Contract.Settings.Limits
	turn.Limit, turn.Idle, turn.Report = time.Duration(limits.Turn), time.Duration(limits.Idle), p.Report
	var left bool
	if turn.Budget, left = (actor.Usage{Tokens: limits.Tokens, Dollars: limits.Dollars}).Left(p.Spent); !left {
		return product, reply, nil, &actor.Failure{Fault: actor.OverBudget, Ending: "its budget spent", Fix: "raise limits.dollars or limits.tokens"}
	}
	bench, err := p.Lab.Bench(ctx, from, p.Lab.Repo.Head, p.Base.Contract.Settings, p.Base.Tools())
	if err != nil {
		return product, reply, nil, err
	}
	var actErr error
	product, err = bench.Work(ctx, func(checkout job.Runner) { reply, actErr = p.Author.Act(ctx, checkout, turn) })
	p.Spent = p.Spent.Plus(reply.Usage)
	if failure, ok := errors.AsType[*actor.Failure](actErr); ok && !failure.Fault.Halts() {
		notes, actErr = []string{failure.Error()}, nil
	}
	product.Tree = lo.CoalesceOrEmpty(product.Tree, from)
	return product, reply, notes, errors.Join(err, actErr)
}

// baseline runs every check of a draft. A claim that waited for another could hide that it is broken.
func (p *drafter) baseline(ctx context.Context, tree world.Tree) (Draft, error) {
	contract, err := sense.LoadContract(ctx, p.Lab.Repo, tree)
	if _, invalid := errors.AsType[*claims.Error](err); invalid {
		return Draft{Tree: tree, Faults: []string{err.Error()}}, nil
	} else if err != nil {
		return Draft{}, err
	}
	m, err := p.Sensor.Sense(ctx, sense.Request{Tree: tree, Head: p.Lab.Repo.Head, Contract: contract, Baseline: true, Regardless: true})
	return Draft{Tree: tree, Baseline: m}, err
}
