package recurve

import (
	"context"
	"math"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
)

// A streak is the controller's history since its last best, as the events have it. A resumed run goes on with it.
type streak struct {
	best  controller.Vector
	state controller.State
	tried []Event // the last judged try at each item since then, in order
}

func (s *streak) note(e Event) {
	said := lo.FromPtrOr(e.Overruled, controller.Decision{Verdict: e.Verdict, Reason: e.Reason})
	others := func() []Event {
		return lo.Reject(s.tried, func(t Event, _ int) bool {
			return t.Item == e.Item && t.Role == e.Role && t.Verdict != controller.Pivot
		})
	}
	switch {
	case e.Event == RunEnded:
		if e.Verdict != Halt || e.Reason == NeedsOwner { // to resume that is to ask for new tries
			*s = streak{}
		}
	case e.Event != BaseMeasured && e.Event != TurnEnded:
	case e.Outcome == Blocked:
		s.tried = others()
	case e.Vector == nil || e.Verdict == "":
	case said.Verdict == controller.StopRevert:
		*s = streak{}
	case said.Keeps():
		*s = streak{best: *e.Vector}
		s.state, _ = s.state.Next(*e.Vector, controller.Limits{})
	default:
		// The limits may have changed since. These give the verdict that was recorded.
		s.state, _ = s.state.Next(*e.Vector, controller.Limits{Patience: lo.Ternary(said.Verdict == controller.Pivot, 0, math.MaxInt), Pivots: math.MaxInt})
		s.tried = append(others(), e)
	}
}

// holdsAt reports whether there are stalls, and they were measured against this vector.
func (s streak) holdsAt(green controller.Vector) bool {
	green.Alternatives = s.best.Alternatives
	return len(s.tried) > 0 && green == s.best
}

// takeUp starts the controller's history at the last green or, if that measures as it did, goes on with the stalls and pivots of the past.
func (r *run) takeUp(ctx context.Context) error {
	past, v := r.mem().streak, r.vector(r.green)
	if !past.holdsAt(v) {
		r.restart()
		return nil
	}
	r.revert()
	r.closeMoot()
	r.state, r.decision = past.state, controller.Decision{Verdict: controller.Continue}
	r.emit(Event{Event: BaseMeasured, Commit: r.head(), Measurement: r.green, Vector: &v})
	err := r.agenda.Refresh(ctx, r.green)
	for _, e := range past.tried {
		r.agenda.Recall(e.Role, e.Item, e.Verdict == controller.Pivot)
	}
	return err
}
