package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world"
)

// A Moment is the end of a turn or, with no outcome, a measurement from which the controller starts.
type Moment struct {
	Seq  int       `json:"seq"` // its record in the log
	Time time.Time `json:"time"`
	Turn
	Vector    *controller.Vector   `json:"vector,omitempty"` // absent if the turn was not judged
	Verdict   controller.Verdict   `json:"verdict,omitempty"`
	Reason    controller.Reason    `json:"reason,omitempty"`
	Overruled *controller.Decision `json:"overruled,omitempty"` // the controller's own, where the loop did otherwise
	Proof     *actor.Proof         `json:"proof,omitempty"`
	Used      recurve.Spend        `json:"used,omitzero"`
}

// Candidate names the commit that holds the turn's work: the certified one, or else the saved one. It may be empty.
func (m Moment) Candidate() string {
	return lo.Ternary(m.Outcome == recurve.Committed, string(m.Commit), m.Ref)
}

// Timeline lists every moment of the run, in order.
func (r *Run) Timeline() ([]Moment, error) {
	records := r.records.Named(recurve.BaseMeasured, recurve.TurnEnded)
	events, err := records.Events()
	return lo.Map(events, func(e recurve.Event, i int) Moment {
		return Moment{records[i].Seq, records[i].Time(), turnOf(&e), e.Vector, e.Verdict, e.Reason, e.Overruled, e.Proof, e.Used}
	}), err
}

// Frontier returns the top of the last green's frontier, and the tree that it is of.
func (r *Run) Frontier() (world.Tree, []evidence.Point) { return r.green.Tree, r.green.Frontier }

// Latest reports whether no run was started or resumed after this one.
func (r *Run) Latest() bool { return r.latest }

// Headline is the verdict or the state of the run, with the reason.
func (r Report) Headline() Entry { return r.verdict(r.Alerts) }

// A Listed is a run in a list of them.
type Listed struct {
	Number  int       `json:"run"`
	Branch  string    `json:"branch"`
	Started time.Time `json:"started"`
}

// Runs lists the last runs of a log, the newest first.
func Runs(log evidence.History, most int) []Listed {
	started := log.Records.Named(evidence.RunStarted)
	slices.Reverse(started)
	return lo.Map(lo.Slice(started, 0, most), func(r evidence.Record, i int) Listed {
		return Listed{len(started) - i, r.Field("branch").String(), r.Time()}
	})
}

// Discreet returns the report with each agent named without its variables and flags.
func (r Report) Discreet() Report {
	if r.Run == nil {
		return r
	}
	run := *r.Run
	run.Agents = lo.MapValues(run.Agents, func(command string, _ actor.Role) string { return cmp.Or(short(command), "a command") })
	r.Run = &run
	r.Claims = lo.Map(r.Claims, func(c Claim, _ int) Claim { c.Author.Agent = short(c.Author.Agent); return c })
	r.Captured = lo.Map(r.Captured, func(c Capture, _ int) Capture { c.Author.Agent = short(c.Author.Agent); return c })
	return r
}
