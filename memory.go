package recurve

import (
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Memory is what the events of a run add up to. A live run keeps one too, so a resumed run knows what it knew.
type Memory struct {
	Summary
	Spent    Spend
	Head     world.Commit      // the last certified commit; empty before the first
	Exempted []sense.Exemption // by its commits
	Settled  []Settled
	Open     *Event // the turn that has begun and not ended, as far as it got
	// Unfinished is the end of the last try that was carried or cut short, unless its item was settled or given up since.
	Unfinished *Event
	Ended      *Event // the end, unless the run has gone on since

	streak streak
}

// A Settled is a question with its answer.
type Settled struct {
	Question
	Answer Answer
	Due    bool // it is an approval that has not led to an outcome yet
}

// Recall adds up events.
func Recall(events []Event) Memory {
	var m Memory
	for _, e := range events {
		m.note(e)
	}
	return m
}

func (m *Memory) note(e Event) {
	if e.Spent != (Spend{}) {
		m.Spent = e.Spent
	}
	switch m.streak.note(e); e.Event {
	case BaseMeasured:
		m.Ended = nil
	case TurnStarted, CommitCertified:
		m.Cycles, m.Open = e.Cycle, &e
	case AgentStarted, AgentEnded:
		if m.Open != nil && m.Open.Role == e.Role { // not the prover
			m.Open = &e
		}
	case TurnEnded:
		m.noteTurn(e)
	case QuestionAsked:
		m.Questions = append(m.Questions, *e.Question)
	case QuestionAnswered:
		if q, i, ok := lo.FindIndexOf(m.Questions, func(q Question) bool { return q.ID == e.Answer.Question }); ok {
			m.Questions = slices.Concat(m.Questions[:i], m.Questions[i+1:])
			m.Settled = append(m.Settled, Settled{q, *e.Answer, e.Answer.Choice == Approve && q.Approvable() == nil && q.Kind != AskManual})
		}
	case AlertRaised:
		m.Alerts = append(m.Alerts, e.Alert)
	case RunEnded:
		m.Cycles, m.Ended = e.Cycles, &e
	}
}

func (m *Memory) noteTurn(e Event) {
	if m.Open = nil; e.Free {
		m.Cycles = e.Cycle - 1
	}
	m.noteUnfinished(e)
	if e.Outcome == Committed {
		m.Saved = lo.Without(m.Saved, e.Resumes)
	}
	if e.Ref != "" && !slices.Contains(m.Saved, e.Ref) {
		m.Saved = append(m.Saved, e.Ref)
	}
	if e.Outcome == Committed {
		m.Head, m.Commits, m.Exempted = e.Commit, m.Commits+1, append(m.Exempted, e.Exempted...)
	}
	// The rules are lifted only for the approved bytes, so an approval that is only carried is needed again on a resume.
	for i, s := range m.Settled {
		if e.Answer != nil && e.Answer.Question == s.ID && e.settles() {
			m.Settled[i].Due = false
		}
	}
}

func (m *Memory) noteUnfinished(e Event) {
	switch {
	case e.Role == actor.Adversary && e.Outcome != Committed:
	case e.Answer == nil && !e.settles():
		m.Unfinished = lo.Ternary(e.Ref == "", m.Unfinished, &e)
	case e.Outcome == Committed || e.Verdict != controller.Continue: // or else the next try starts where this one did
		m.Unfinished = nil
	}
}

// settles reports whether a turn's candidate was neither carried nor cut short.
func (e Event) settles() bool {
	return e.Outcome != Carried && (e.Outcome != Dropped || e.Verdict != "")
}
