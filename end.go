package recurve

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Halt is the verdict of a run that ends before the controller has said stop. It is never a success.
const Halt controller.Verdict = "HALT"

// Why a run halts.
const (
	NeedsOwner   controller.Reason = "needs-owner"
	OutOfCycles  controller.Reason = "cycles"
	OutOfHours   controller.Reason = "hours"
	OutOfTokens  controller.Reason = "tokens"
	OutOfDollars controller.Reason = "dollars"
	Interrupted  controller.Reason = "interrupted"
	Stopped      controller.Reason = "stopped"
	AgentFailed  controller.Reason = "agent"
	LoggedOut    controller.Reason = "login"
	Unavailable  controller.Reason = "unavailable" // a usage limit or an outage outlasts the run
	Failed       controller.Reason = "error"
)

// Completed is the reason of a STOP-WAIVED by which the owner ends a run over unmet claims.
const Completed controller.Reason = "completed"

// A halt travels as an error, so that any step can end the run.
type halt struct {
	reason controller.Reason
	notes  []string
}

func (h halt) Error() string { return lo.FirstOr(h.notes, "the run halts: "+string(h.reason)) }

// Stop is a cause with which to cancel a run's context, so that the run halts for that reason.
func Stop(reason controller.Reason) error { return halt{reason, nil} }

// abort ends a run on an error, which it returns unless that is only a halt.
func (r *run) abort(ctx context.Context, err error) (Event, error) {
	h, ok := errors.AsType[halt](err)
	switch {
	case ok:
	case ctx.Err() != nil && r.mem().Open == nil:
		h = halt{Interrupted, nil}
	default:
		e, _ := r.end(controller.Decision{Verdict: Halt, Reason: Failed}, []string{err.Error()})
		return e, err
	}
	return r.end(controller.Decision{Verdict: Halt, Reason: h.reason}, h.notes)
}

func (r *run) end(d controller.Decision, notes []string) (Event, error) {
	if d.Reason == NeedsOwner && len(r.green.Doable()) == 0 && r.green.Vector.Uncovered > 0 {
		r.askToDefer()
	}
	if d.Reason == NeedsOwner {
		r.askToLook()
	}
	summary := r.mem().Summary
	e := Event{Event: RunEnded, Verdict: d.Verdict, Reason: d.Reason, Notes: notes, Commit: r.head(), Summary: &summary}
	if r.green != nil {
		e.Vector, e.Notes = &r.green.Vector, append(notes, unmetNotes(r.green.Unmet())...)
		summary.Waivers = lo.Filter(r.Waivers, func(w sense.Waiver, _ int) bool {
			return slices.ContainsFunc(r.green.Results, func(result *sense.Result) bool {
				return w.Covers(result) && (result.Status == sense.Waived || lo.Contains(r.flaky, result.ID))
			})
		})
	}
	if d.Reason == Completed {
		summary.Waivers = append(summary.Waivers, *r.orders.complete)
	}
	open := lo.Uniq(lo.FilterMap(r.refused, func(c world.Crossing, _ int) (string, bool) {
		return c.Path, !claims.InContract(c.Path)
	}))
	if len(open) > 0 && !d.Finishes() {
		e.Notes = append(e.Notes, "changes to "+text.List(open, mostListed)+" were refused; if they are honest, see `recurve exempt`, or `unprotect` in the settings")
	}
	e = r.emit(e)
	return e, r.recorded()
}

// Complete returns the end of a run that is not working, and that the owner calls complete over what is unmet.
func (m Memory) Complete(base world.Commit, why sense.Waiver) Event {
	summary := m.Summary
	e := Event{Event: RunEnded, Verdict: controller.StopWaived, Reason: Completed, Commit: cmp.Or(m.Head, base), Spent: m.Spent, Summary: &summary}
	if m.Ended != nil {
		e.Vector, e.Notes, summary.Waivers = m.Ended.Vector, m.Ended.Notes, m.Ended.Waivers
	}
	summary.Waivers = append(slices.Clip(summary.Waivers), why)
	return e
}
