package recurve

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// act has the item's agent make the turn's candidate.
func (r *run) act(ctx context.Context, t *turn) error {
	brief, err := t.item.Brief(ctx, r.green, r.current)
	if err != nil {
		return err
	}
	brief.Tries, brief.Carried, brief.Answers = r.tries, r.from != r.green.Tree, r.answers(t.item)
	c, err := r.call(ctx, t, r.from, brief)
	t.tree, t.Notes, t.blocked, t.Said = c.Tree, ignoredNotes(c.Ignored), r.redact(c.Blocked), c.said
	if errors.Is(err, world.ErrUnreadable) && !system.DiskFull(err) {
		t.tree, t.Notes, err = r.from, []string{err.Error()}, nil
	}
	if t.unread = c.started && t.tree == ""; c.failure == nil || err != nil {
		return err
	}
	t.Said = ""
	// A script that did some work and then met a missing program could be started.
	if h := outOfService(t.Role, c.failure); h != nil && (c.failure.Fault != actor.Unstartable || t.tree == t.from) {
		t.Free = c.failure.Fault != actor.Unstartable && t.Role != actor.Adversary
		return h
	}
	t.Notes = append(t.Notes, c.failure.Error())
	return nil
}

// A call is what came of starting an agent once.
type call struct {
	world.Product
	actor.Reply
	started bool
	said    string // its last line
	failure *actor.Failure
}

// redact is for an agent's words, which reach commit messages and the terminal. An agent can read the user's environment.
func (r *run) redact(words string) string { return fidelity.Redact(words, r.Secrets) }

// lastLine redacts before it cuts, since half a secret would not be recognised.
func (r *run) lastLine(output string) string {
	const longest = 200
	return lo.Ellipsis(text.Line(lo.LastOrEmpty(strings.Split(strings.TrimSpace(r.redact(text.Clean(output))), "\n"))), longest)
}

// call starts an agent in a checkout of a tree, within the budget, and counts what it spends.
func (r *run) call(ctx context.Context, t *turn, from world.Tree, brief prompt.Brief) (c call, err error) {
	request := actor.Turn{
		Role: brief.Role, Item: t.Item, Cycle: t.Cycle, Prompt: brief.String(),
		Limit: time.Duration(r.Limits.Turn), Idle: time.Duration(r.Limits.Idle),
	}
	var until time.Time
	request.Report = func(a actor.Activity) {
		a.Doing, until = r.redact(a.Doing), a.Until
		if r.meter.report(a.Usage); !until.IsZero() {
			r.emit(Event{Event: AgentWaiting, Cycle: t.Cycle, Role: brief.Role, Item: t.Item, Until: until.UTC(), Notes: []string{a.Doing}})
		}
		if r.Watch != nil {
			r.Watch(a)
		}
	}
	if request.Budget, err = r.budget(); err != nil {
		return c, err
	}
	var actErr error
	var began time.Time
	e := Event{Event: AgentStarted, Cycle: t.Cycle, Role: brief.Role, Item: t.Item, Tree: from}
	c.Product, err = r.World.Work(ctx, r.green, from, func(checkout job.Runner) {
		r.emit(e)
		if actErr = r.recorded(); actErr == nil {
			c.started, began = true, time.Now()
			c.Reply, actErr = r.Actors[brief.Role].Act(ctx, checkout, request)
		}
	})
	if c.started {
		used, took := r.meter.settle(c.Usage), time.Since(began)
		t.Used, c.said = t.Used.plus(took, used), r.lastLine(c.Output)
		e.Event, e.Tree, e.Said, e.Used = AgentEnded, c.Tree, c.said, Spend{}.plus(took, used)
		if e.Agent = c.Agent; err == nil { // or else only the checkout has the work
			r.emit(e)
		}
	}
	t.Free = t.Free || t.Role != actor.Adversary && time.Now().Before(until) // it was stopped in the wait
	if failure, ok := errors.AsType[*actor.Failure](actErr); ok {
		c.failure, failure.Output, actErr = failure, r.redact(failure.Output), nil
		r.overspent = r.overspent || failure.Fault == actor.OverBudget
	}
	return c, errors.Join(err, actErr)
}

var faultReasons = map[actor.Fault]controller.Reason{actor.LoggedOut: LoggedOut, actor.Limited: Unavailable, actor.Transient: Unavailable}

// outOfService is the halt for a failure that another turn would only repeat, or nil.
// What an agent left when the budget ran out is still measured: the next call halts.
func outOfService(role actor.Role, f *actor.Failure) error {
	if !f.Fault.Halts() || f.Fault == actor.OverBudget {
		return nil
	}
	notes := []string{"the " + string(role) + ": " + f.Error(), f.Fix}
	if !f.Reset.IsZero() {
		notes = append(notes, "its limit is reset at "+f.Reset.Local().Format("2006-01-02 15:04 MST"))
	}
	if f.Fault == actor.Unstartable && f.Fix == "" {
		notes = append(notes, "check the agent's command: it runs with `sh -c` in a checkout of the committed files")
	}
	return halt{lo.ValueOr(faultReasons, f.Fault, AgentFailed), lo.Compact(notes)}
}
