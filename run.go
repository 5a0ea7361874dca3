package recurve

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A run is the state of a loop.
type run struct {
	Loop
	Summary

	green *sense.Measurement
	head  world.Commit // its commit

	state    controller.State
	decision controller.Decision
	agenda   *agenda
	flaky    []string // claims that fail now and then whatever the agent does

	// The work on the current item.
	item    *item
	from    world.Tree // where its next try starts
	current *sense.Measurement
	tries   []prompt.Try

	refused []world.Crossing // since the last commit
}

func (r *run) emit(e Event) Event {
	if r.Observe != nil {
		r.Observe(e)
	}
	return e
}

func (r *run) start(ctx context.Context, tree world.Tree, contract *claims.Contract) (err error) {
	if r.green, err = r.Sensor.Start(ctx, tree, r.head, contract, sense.Incremental); err == nil && r.green.Vector.Zero() {
		r.green, err = r.Sensor.Start(ctx, tree, r.head, contract, sense.Final)
	}
	if err != nil {
		return err
	}
	r.revert()
	e := Event{Event: BaseMeasured, Commit: r.head, Measurement: r.green}
	r.decide(r.green, &e)
	r.emit(e)
	for _, result := range r.green.Unmet() {
		if result.Faulty {
			r.ask(result.ID, result.Reason, "")
		}
	}
	if len(r.Questions) > 0 {
		return halt{NeedsOwner, nil}
	}
	if r.Admitted != nil {
		return r.Admitted()
	}
	return nil
}

// vector is what the controller is told of a measurement.
func (r *run) vector(m *sense.Measurement) controller.Vector {
	v := m.Vector
	for _, result := range lo.Filter(m.Results, func(result *sense.Result, _ int) bool { return result.Flaky && lo.Contains(r.flaky, result.ID) }) {
		v.Regressed -= lo.Ternary(result.Counts == sense.CountRegressed, 1, 0)
		v.Broken -= lo.Ternary(result.Counts == sense.CountBroken, 1, 0)
		v.Open -= lo.Ternary(result.Counts == sense.CountOpen, 1, 0)
	}
	v.Alternatives = r.agenda.alternatives()
	return v
}

func (r *run) next(v controller.Vector) (controller.State, controller.Decision) {
	return r.state.Next(v, controller.Limits{Patience: r.Limits.Patience, Pivots: r.Limits.Pivots})
}

// decide gives the controller a measurement, and notes its answer in e.
func (r *run) decide(m *sense.Measurement, e *Event) {
	v := r.vector(m)
	r.state, r.decision = r.next(v)
	said := r.decision
	// A flaky claim costs the candidate nothing, but no success can rest on it.
	if r.decision.Verdict == controller.StopSuccess && (len(r.flaky) > 0 || m.Rigour != sense.Final) {
		r.decision = controller.Decision{Verdict: controller.Continue, Reason: controller.Best}
	}
	// Points that neither the author nor the builder could cover go to the owner.
	if r.decision.Verdict == controller.StopRevert && len(r.green.Unmet()) == 0 {
		r.decision = controller.Decision{Verdict: Halt, Reason: NeedsOwner}
	}
	e.Vector, e.Verdict, e.Reason = &v, r.decision.Verdict, r.decision.Reason
	if said != r.decision {
		e.Overruled = &said
	}
}

// revert goes back to the last green, with no item. Every candidate is saved already.
func (r *run) revert() {
	r.item, r.from, r.current, r.tries = nil, r.green.Tree, r.green, nil
}

func (r *run) ask(item, question, ref string) {
	r.Questions = append(r.Questions, Question{Item: item, Text: question, Ref: ref})
}

func (r *run) halt(h halt) Event {
	if h.reason == NeedsOwner && len(r.green.Unmet()) == 0 && r.green.Vector.Uncovered > 0 {
		r.ask(frontierItem, fmt.Sprintf("every claim holds, but no check covers %s: %s; write tests, or decide with `recurve defer`",
			text.Count(r.green.Vector.Uncovered, "function"), text.List(r.green.Frontier(), 10)), "")
	}
	return r.end(controller.Decision{Verdict: Halt, Reason: h.reason}, h.notes)
}

func (r *run) end(d controller.Decision, notes []string) Event {
	e := Event{Event: RunEnded, Verdict: d.Verdict, Reason: d.Reason, Notes: notes, Commit: r.head, Summary: &r.Summary}
	if r.green != nil {
		e.Vector, e.Notes = &r.green.Vector, append(notes, unmetNotes(r.green.Unmet())...)
	}
	open := lo.Uniq(lo.FilterMap(r.refused, func(c world.Crossing, _ int) (string, bool) {
		return c.Path, !claims.InContract(c.Path)
	}))
	if len(open) > 0 && d.Verdict != controller.StopSuccess {
		e.Notes = append(e.Notes, "changes to "+text.List(open, mostListed)+" were refused; if they are honest, see `recurve exempt`, or `unprotect` in the settings")
	}
	return r.emit(e)
}
