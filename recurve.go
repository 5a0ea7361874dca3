// Package recurve is the loop: sense, decide, act, and again, until the
// controller says stop. Only measurements decide.
package recurve

import (
	"context"
	"errors"
	"time"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A World holds the trees of a run. [Branch] is one.
type World interface {
	// Work lends a checkout of from to use, and returns what it holds afterwards.
	Work(ctx context.Context, green *sense.Measurement, from world.Tree, use func(job.Runner)) (lab.Product, error)
	// Checkpoint commits a certified tree to the run's branch.
	Checkpoint(ctx context.Context, tree world.Tree, message string) (world.Commit, error)
	// Save keeps a tree that is not certified reachable, and returns its ref.
	Save(ctx context.Context, tree world.Tree, name, message string) (string, error)
}

// A Sensor measures trees. [sense.Sensor] is one.
type Sensor interface {
	Start(context.Context, world.Tree, world.Commit, *claims.Contract, sense.Rigour) (*sense.Measurement, error)
	Judge(context.Context, sense.Candidate) (sense.Judgement, error)
	Challenge(context.Context, sense.Candidate) (sense.Judgement, error)
}

// An Actor is an agent.
type Actor = actor.Actor

// A Loop is one run.
type Loop struct {
	World  World
	Sensor Sensor
	Actors map[actor.Role]Actor // a builder and an author; an adversary and a prover are optional
	Limits claims.Limits
	// Exemptions are each used by at most one commit, whose event names them.
	Exemptions []sense.Exemption

	// Admitted, if set, is called once the base has shown every check to be sound, and before any agent starts.
	Admitted func() error
	// Observe, if set, is told of each step.
	Observe func(Event)
}

// Run works from a commit, whose tree holds the approved contract, and returns the last event.
// Whatever ends it, the branch holds only certified commits and no candidate is lost.
func (l Loop) Run(ctx context.Context, base world.Commit, tree world.Tree, contract *claims.Contract) (Event, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(l.Limits.Hours*float64(time.Hour)), halt{OutOfHours, nil})
	defer cancel()
	r := &run{Loop: l, head: base, agenda: newAgenda()}
	err := r.start(ctx, tree, contract)
	for err == nil {
		switch r.decision.Verdict {
		case controller.StopSuccess, controller.StopRevert:
			return r.end(r.decision, nil), nil
		case Halt:
			return r.halt(halt{r.decision.Reason, nil}), nil
		case controller.Pivot:
			r.revert()
		}
		err = r.cycle(ctx)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	h, ok := errors.AsType[halt](err)
	switch {
	case ok:
		return r.halt(h), nil
	case ctx.Err() != nil:
		return r.halt(halt{Interrupted, nil}), nil
	}
	return r.halt(halt{Failed, []string{err.Error()}}), err
}
