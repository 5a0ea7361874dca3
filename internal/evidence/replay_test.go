package evidence_test

import (
	"testing"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
)

func TestReplayRefusesVerdictsThatDoNotFollow(t *testing.T) {
	step := func(name string, open int, verdict controller.Verdict, reason controller.Reason) evidence.Entry {
		return evidence.Entry{Event: name, Fields: recurve.Event{Vector: &controller.Vector{Open: open}, Verdict: verdict, Reason: reason}}
	}
	for name, c := range map[string]struct {
		last  evidence.Entry
		sound bool
	}{
		"a stall":                {step(recurve.TurnEnded, 2, controller.Continue, controller.Stall), true},
		"a success":              {step(recurve.TurnEnded, 0, controller.StopSuccess, controller.Done), true},
		"a success too early":    {step(recurve.TurnEnded, 1, controller.StopSuccess, controller.Done), false},
		"a stall called best":    {step(recurve.TurnEnded, 2, controller.Continue, controller.Best), false},
		"an end out of the blue": {step(recurve.RunEnded, 0, controller.StopSuccess, controller.Done), false},
	} {
		log := evidence.Open(t.TempDir())
		_, err := log.Append(0, evidence.Entry{Event: evidence.RunStarted, Fields: evidence.Started{Limits: claims.DefaultSettings().Limits}},
			step(recurve.BaseMeasured, 2, controller.Continue, controller.Best), c.last)
		check(t, err)
		if n, err := evidence.Replay(read(t, log).Records.Of(2)); (err == nil) != c.sound || c.sound && n != 2 {
			t.Errorf("%s: %d verdicts are confirmed, and the error is %v", name, n, err)
		}
	}
}
