package recurve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
)

// orders is what the owner has said since this process took the run up.
type orders struct {
	paused   bool
	stop     controller.Reason
	complete *sense.Waiver

	answered, waived bool // since the last look
}

// heed acts on what the owner has said during the last cycle, and waits out a pause.
func (r *run) heed(ctx context.Context) error {
	const look = 200 * time.Millisecond
	for resting := false; ; {
		if err := cmp.Or(r.recorded(), r.takeOrders(), r.reconsider(ctx)); err != nil {
			return err
		}
		switch v := r.decision.Verdict; {
		case r.decision.Finishes():
			return nil
		case r.orders.complete != nil:
			r.decision = controller.Decision{Verdict: controller.StopWaived, Reason: Completed}
			return nil
		case v == controller.StopRevert || v == Halt:
			return nil
		case r.orders.stop != "":
			return halt{r.orders.stop, nil}
		case r.orders.paused != resting:
			resting = !resting
			r.emit(Event{Event: lo.Ternary(resting, RunPaused, RunContinued)})
		}
		if !resting {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(look):
		}
	}
}

func (r *run) takeOrders() error {
	if r.Orders == nil {
		return nil
	}
	events, err := r.Orders()
	for _, e := range events {
		switch e.Event {
		case QuestionAnswered:
			if !slices.ContainsFunc(r.mem().Questions, func(q Question) bool { return q.ID == e.Answer.Question }) {
				continue
			}
			r.orders.answered = true
		case ClaimWaived, WaiverRevoked:
			r.Waivers, r.orders.waived = ApplyWaiver(r.Waivers, e), true
		case RunWaived:
			r.orders.complete = e.Waiver
		case PauseRequested, PauseLifted:
			r.orders.paused = e.Event == PauseRequested
		case StopRequested:
			r.orders.stop = cmp.Or(e.Reason, Stopped)
		default:
			continue
		}
		r.mu.Lock()
		if r.memory.note(e); r.Observe != nil {
			r.Observe(e)
		}
		r.mu.Unlock()
	}
	return err
}

// ApplyWaiver returns the waivers after a [ClaimWaived] or a [WaiverRevoked].
func ApplyWaiver(waivers []sense.Waiver, e Event) []sense.Waiver {
	waivers = lo.Reject(waivers, func(w sense.Waiver, _ int) bool { return w.Claim == e.Waiver.Claim })
	return lo.Ternary(e.Event == ClaimWaived, append(waivers, *e.Waiver), waivers)
}

// reconsider measures again after a waiver, and gives an answer its chance where the controller had given up.
func (r *run) reconsider(ctx context.Context) error {
	news := r.orders
	r.orders.answered, r.orders.waived = false, false
	if news.answered {
		r.followQuestions()
	}
	gaveUp := r.decision.Verdict == controller.StopRevert || r.decision.Verdict == Halt
	// With nothing left, a success was held back for a flaky claim, and must now be earned afresh.
	if news.waived || news.answered && !r.decision.Finishes() && (r.green.Vector.Zero() || len(forOwner(r.green)) > 0) {
		r.Sensor.Waive(r.Waivers)
		return r.onTheClock(ctx, func(ctx context.Context) error {
			m, err := r.Sensor.Remeasure(ctx, sense.Candidate{Tree: r.green.Tree, Green: r.green, Head: r.head()})
			if err == nil {
				r.green = m
				r.restart()
			}
			return err
		})
	}
	if news.answered && gaveUp {
		r.restart()
	}
	return nil
}

func (r *run) waived(result *sense.Result) bool {
	return slices.ContainsFunc(r.Waivers, func(w sense.Waiver) bool { return w.Covers(result) })
}
