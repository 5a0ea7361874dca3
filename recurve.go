// Package recurve is the loop: sense, decide, act, and again, until the
// controller says stop. Only measurements decide.
//
// [Run] gives an agent of yours a repository's contract to meet. A [Loop] is
// the same over a [World] and a [Sensor] that you put together yourself.
package recurve

import (
	"context"
	"regexp"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Run works from a commit, whose tree holds the approved contract, and returns the last event.
// Whatever ends it, the branch holds only certified commits and no candidate is lost.
func (l Loop) Run(ctx context.Context, base world.Commit, tree world.Tree, contract *claims.Contract) (Event, error) {
	r := newRun(l, base, tree, contract)
	err := r.onTheClock(ctx, r.start)
	for err == nil {
		if err = r.heed(ctx); err != nil {
			break
		}
		switch r.decision.Verdict {
		case controller.StopSuccess, controller.StopWaived, controller.StopRevert, Halt:
			return r.end(r.decision, nil)
		case controller.Pivot:
			r.revert()
		}
		err = r.onTheClock(ctx, r.cycle)
	}
	return r.abort(ctx, err)
}

// A Loop is one run.
type Loop struct {
	World  World
	Sensor Sensor
	Actors map[actor.Role]Actor // a builder and an author; an adversary and a prover are optional
	Limits claims.Limits
	// Exemptions are each used by at most one commit, whose event names them.
	Exemptions []sense.Exemption
	Waivers    []sense.Waiver
	// Past holds the events so far of a run that is resumed, with no turn left open: see [Branch.Mend].
	Past []Event

	// All that follow are optional.

	// Secrets are redacted from what agents say, as are those of a well-known form.
	Secrets []*regexp.Regexp
	// Admitted is called once the base has shown every check to be sound, and before any agent starts.
	Admitted func() error
	// Record keeps each event, for Past. Once it fails, no agent starts and the branch does not move.
	Record func(Event) error
	// Observe is told of each event, after Record. Calls come one at a time, from any goroutine.
	Observe func(Event)
	// Watch is told what the agent is doing.
	Watch func(actor.Activity)
	// Orders returns what the owner has said since the last call. It is asked between cycles.
	Orders func() ([]Event, error)
}

// A World holds the trees of a run. [Branch] is one.
type World interface {
	// Work lends a checkout of from to use, and returns what it holds afterwards.
	Work(ctx context.Context, green *sense.Measurement, from world.Tree, use func(job.Runner)) (world.Product, error)
	// Checkpoint commits a certified tree. The run's branch moves only if announce accepts the commit.
	Checkpoint(ctx context.Context, tree world.Tree, message string, announce func(world.Commit) error) (world.Commit, error)
	// Save keeps a tree that is not certified reachable, and returns its ref.
	Save(ctx context.Context, tree world.Tree, name, message string) (string, error)
	// Restore returns a tree with the changes of a saved one, or [world.ErrConflict].
	Restore(ctx context.Context, ref string, onto world.Tree) (world.Tree, error)
	// Tree returns the tree of the last certified commit.
	Tree(ctx context.Context) (world.Tree, error)
	// Tidy may free the space of old trees, other than these and the saved ones.
	Tidy(ctx context.Context, keep ...world.Tree) error
}

// A Sensor measures trees. [sense.Sensor] is one, and says what each method must do.
type Sensor interface {
	Start(context.Context, world.Tree, world.Commit, *claims.Contract, sense.Rigour) (*sense.Measurement, error)
	Judge(context.Context, sense.Candidate) (sense.Judgement, error)
	Challenge(context.Context, sense.Candidate) (sense.Judgement, error)
	Remeasure(context.Context, sense.Candidate) (*sense.Measurement, error)
	Waive([]sense.Waiver)
}

// An Actor is an agent.
type Actor = actor.Actor
