package evidence

import (
	"cmp"
	"fmt"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
)

// Replay gives a run's vectors to the controller again, and returns how many
// verdicts that confirmed. The first that differs from the recorded one is an error.
func Replay(run Records) (confirmed int, err error) {
	var limits controller.Limits
	var state controller.State
	var last controller.Decision
	for _, r := range run.Named(RunStarted, RunResumed, recurve.BaseMeasured, recurve.TurnEnded, recurve.RunEnded) {
		var e struct {
			controller.Decision
			Overruled *controller.Decision
			Vector    *controller.Vector
			Limits    controller.Limits
		}
		if err := r.Decode(&e); err != nil {
			return confirmed, err
		}
		switch {
		case r.Event == RunStarted || r.Event == RunResumed:
			limits, last = e.Limits, controller.Decision{}
			continue
		case r.Event == recurve.RunEnded:
			if (e.Verdict == controller.StopSuccess || e.Verdict == controller.StopRevert) && e.Decision != last {
				return confirmed, fmt.Errorf("record %d ends the run with %s, and no vector before it gives that", r.Seq, e.Verdict)
			}
			continue
		case e.Verdict == "" || e.Vector == nil:
			continue
		case r.Event == recurve.BaseMeasured:
			state = controller.State{}
		}
		said := *cmp.Or(e.Overruled, &e.Decision)
		if state, last = state.Next(*e.Vector, limits); last != said {
			return confirmed, fmt.Errorf("record %d has the verdict %s (%s), and its vectors give %s (%s)", r.Seq, said.Verdict, said.Reason, last.Verdict, last.Reason)
		}
		confirmed++
	}
	return confirmed, nil
}
