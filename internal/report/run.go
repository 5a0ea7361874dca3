package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A State is where a run stands.
type State string

// The states.
const (
	Running State = "running"
	Paused  State = "paused"
	Ended   State = "ended"
	Died    State = "died"    // it has no end, and no process
	Unknown State = "unknown" // the log is damaged, so more may have happened
)

// A Run is what the log says of one run. Only one that has ended has a verdict.
type Run struct {
	Number  int                `json:"run"` // from 1
	ID      int                `json:"-"`   // in the log
	State   State              `json:"state"`
	Verdict controller.Verdict `json:"verdict,omitempty"`
	Reason  controller.Reason  `json:"reason,omitempty"`
	Why     string             `json:"why"`
	Notes   []string           `json:"notes,omitempty"`
	Vector  *controller.Vector `json:"vector,omitempty"` // of the last green

	Branch   string                `json:"branch"`
	Base     world.Commit          `json:"base"`
	Commit   world.Commit          `json:"commit"` // the last green
	Contract string                `json:"contract"`
	Sandbox  string                `json:"sandbox"`
	Agents   map[actor.Role]string `json:"agents"`
	Limits   claims.Limits         `json:"limits"`

	Started   time.Time          `json:"started"`
	Updated   time.Time          `json:"updated"`
	Cycles    int                `json:"cycles"`
	Spent     recurve.Spend      `json:"spent"`
	Questions []recurve.Question `json:"questions"` // those with no answer

	latest   bool // no run was started or resumed after it
	records  evidence.Records
	turns    []*recurve.Event // the ends of its turns
	memory   recurve.Memory
	green    evidence.Measured // the last measurement of a last green
	greenAt  int               // its record
	mismatch error             // why its vectors do not give its verdicts
}

// ReadRun sums up what [evidence.History.NamedRun] finds, and decodes as little as it can.
// working says whether a process holds the repository's run lock.
func ReadRun(log evidence.History, name string, working bool) (*Run, error) {
	found, err := log.NamedRun(name)
	if found == nil {
		return nil, err
	}
	r := &Run{
		Number: found.Number, ID: found.ID, Branch: found.Branch, Base: found.Base, Contract: found.Contract,
		Agents: found.Agents, Limits: found.Limits, records: found.Records, latest: found.Latest,
	}
	replayed := lo.Async(func() error { _, err := evidence.Replay(r.records); return err })
	err = cmp.Or(r.recall(), r.findGreen())
	if r.mismatch = <-replayed; err != nil {
		return nil, err
	}
	r.settle(found.Ended, working && r.latest, log.Damage != nil)
	return r, nil
}

// recall decodes no more than it must: of the turns before the last, only what came of them.
func (r *Run) recall() error {
	last := max(0, r.records.Last(recurve.TurnStarted))
	earlier := r.records[:last].Named(recurve.BaseMeasured, recurve.TurnEnded, recurve.QuestionAsked, recurve.QuestionAnswered, recurve.AlertRaised)
	events, err := append(earlier, r.records[last:]...).Events()
	if err != nil {
		return err
	}
	r.memory = recurve.Recall(events)
	r.turns = lo.Filter(lo.ToSlicePtr(events), func(e *recurve.Event, _ int) bool { return e.Event == recurve.TurnEnded })
	r.Commit, r.Cycles, r.Spent, r.Questions = cmp.Or(r.memory.Head, r.Base), r.memory.Cycles, r.memory.Spent, list(r.memory.Questions)
	r.Started, r.Updated = r.records[0].Time(), r.records[len(r.records)-1].Time()
	for _, started := range r.records.Named(evidence.RunStarted, evidence.RunResumed) {
		if r.Sandbox != job.NoSandbox { // a later sandbox does not make up for it
			r.Sandbox = started.Field("sandbox").String()
		}
	}
	return nil
}

func (r *Run) findGreen() error {
	record, _, ok := lo.FindLastIndexOf(r.records, func(record evidence.Record) bool {
		return record.Event == evidence.TreeMeasured && record.Field("commit").Exists()
	})
	if !ok {
		return nil
	}
	r.Vector, r.greenAt = &r.green.Vector, record.Seq
	return record.Decode(&r.green)
}

func (r *Run) settle(ended, working, damaged bool) {
	last := func(events ...string) string {
		return lo.NthOrEmpty(r.records, r.records.Last(append(events, evidence.RunStarted, evidence.RunResumed)...)).Event
	}
	switch end := r.memory.Ended; {
	case ended && end != nil:
		r.State, r.Verdict, r.Reason, r.Why, r.Notes = Ended, end.Verdict, end.Reason, Why(end.Reason), end.Notes
		r.Updated = r.records[r.records.Last(recurve.RunEnded)].Time()
	case damaged:
		r.State, r.Why = Unknown, "the sound part of the log holds no end of it"
	case !working:
		r.State, r.Why = Died, "its process is gone; the last that is known is that "+r.doing()
	case last(recurve.RunPaused, recurve.RunContinued) == recurve.RunPaused:
		r.State, r.Why = Paused, "it waits until you lift the pause"
	default:
		r.State, r.Why = Running, r.doing()
		if last(recurve.StopRequested) == recurve.StopRequested {
			r.Why += "; then it stops"
		} else if last(recurve.PauseRequested, recurve.PauseLifted) == recurve.PauseRequested {
			r.Why += "; then it pauses"
		}
	}
}

func (r *Run) doing() string {
	switch open, wait := r.memory.Open, r.wait(); {
	case open != nil && wait.Until.After(r.Updated):
		return fmt.Sprintf("until %s, the %s is %s", wait.Until.Local().Format("15:04"), wait.Role, lo.FirstOrEmpty(wait.Notes))
	case open != nil && open.Event == recurve.AgentStarted:
		return fmt.Sprintf("the %s works on %s, in cycle %d", open.Role, open.Item, open.Cycle)
	case open != nil:
		return fmt.Sprintf("cycle %d, on %s, is under way", open.Cycle, open.Item)
	case r.Vector == nil:
		return "the base is being measured"
	}
	return fmt.Sprintf("cycle %d is over", r.Cycles)
}

// wait is the last that is known of an agent, if that is a wait.
func (r *Run) wait() (e recurve.Event) {
	if last := r.records.Last(recurve.AgentWaiting); last > r.records.Last(recurve.AgentEnded, recurve.TurnStarted) {
		_ = r.records[last].Decode(&e) // recall has decoded it
	}
	return e
}

// list keeps an empty list from being null in JSON.
func list[T any](items []T) []T { return append([]T{}, items...) }
