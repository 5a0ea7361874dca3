package recurve

import (
	"time"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// The names of events.
const (
	BaseMeasured    = "base.measured" // the controller's history starts here, unless it has no Verdict
	TurnStarted     = "turn.started"
	AgentStarted    = "agent.started"    // the checkout holds Tree
	AgentWaiting    = "agent.waiting"    // it is out of service, and is started again at Until
	AgentEnded      = "agent.ended"      // the agent left Tree
	CommitCertified = "commit.certified" // the branch is about to move
	TurnEnded       = "turn.ended"
	QuestionAsked   = "question.asked"
	AlertRaised     = "alert.raised"
	RunAlive        = "run.alive" // only Spent is new
	RunPaused       = "run.paused"
	RunContinued    = "run.continued"
	RunEnded        = "run.ended"
)

// The names of the events by which the owner steers a run.
const (
	QuestionAnswered = "question.answered"
	ClaimWaived      = "claim.waived"
	WaiverRevoked    = "waiver.revoked"
	RunWaived        = "run.waived" // it is complete, whatever is unmet
	PauseRequested   = "pause.requested"
	PauseLifted      = "pause.lifted"
	StopRequested    = "stop.requested"
)

// An Outcome is what became of a candidate.
type Outcome string

// The outcomes.
const (
	Committed Outcome = "committed" // it is the last green
	Carried   Outcome = "carried"   // the next try starts from it
	Dropped   Outcome = "dropped"   // the controller gave up on it
	Discarded Outcome = "discarded" // it crossed the boundary, or failed the scan
	Vetoed    Outcome = "vetoed"    // the prover did not let it through
	Unchanged Outcome = "unchanged"
	Blocked   Outcome = "blocked" // the agent gave the item to the owner
)

// An Event is one step of a run. Its JSON is stored: a field may be added, and none may change its meaning.
type Event struct {
	Event string `json:"event"`

	Cycle     int                  `json:"cycle,omitempty"`
	Role      actor.Role           `json:"role,omitempty"`
	Item      string               `json:"item,omitempty"`
	Agent     string               `json:"agent,omitempty"` // the preset that replied, which may be the fallback
	Said      string               `json:"said,omitempty"`  // the agent's last line
	Outcome   Outcome              `json:"outcome,omitempty"`
	Vector    *controller.Vector   `json:"vector,omitempty"`
	Verdict   controller.Verdict   `json:"verdict,omitempty"`
	Reason    controller.Reason    `json:"reason,omitempty"`
	Overruled *controller.Decision `json:"overruled,omitempty"` // the controller's, where the loop holds back a success or asks the owner
	Notes     []string             `json:"notes,omitempty"`
	Offers    []sense.Offer        `json:"offers,omitempty"`
	Proof     *actor.Proof         `json:"proof,omitempty"`
	Echoes    []string             `json:"echoes,omitempty"` // literals of the tests that the code repeats
	Exempted  []sense.Exemption    `json:"exempted,omitempty"`
	Tree      world.Tree           `json:"tree,omitempty"`
	Commit    world.Commit         `json:"commit,omitempty"`
	Ref       string               `json:"ref,omitempty"`     // where a candidate that was not committed whole is kept
	Resumes   string               `json:"resumes,omitempty"` // the ref of the unfinished try that the turn measures, in place of an agent's work
	Free      bool                 `json:"free,omitempty"`    // the turn costs no cycle, as when its agent was out of service
	Until     time.Time            `json:"until,omitzero"`
	Used      Spend                `json:"used,omitzero"`  // by this turn, or this call of an agent
	Spent     Spend                `json:"spent,omitzero"` // by the run so far

	Question *Question     `json:"question,omitempty"`
	Answer   *Answer       `json:"answer,omitempty"` // in a turn, the approval that it acts on
	Waiver   *sense.Waiver `json:"waiver,omitempty"`
	Now      bool          `json:"now,omitempty"` // a stop that does not wait for the cycle's end
	Alert    string        `json:"alert,omitempty"`

	// Measurement is what Vector counts, if it is new.
	Measurement *sense.Measurement `json:"-"`

	*Summary
}

// drop makes a turn's end that of a candidate which was not settled, whatever it measured.
func (e *Event) drop() {
	e.Outcome, e.Commit, e.Vector, e.Verdict, e.Reason, e.Overruled = Dropped, "", nil, "", "", nil
}

// A Summary is the part of an event that only the last one has.
type Summary struct {
	Cycles    int            `json:"cycles"`
	Commits   int            `json:"commits"`
	Saved     []string       `json:"saved,omitempty"` // the refs of what was not committed
	Alerts    []string       `json:"alerts,omitempty"`
	Questions []Question     `json:"questions,omitempty"` // those with no answer
	Waivers   []sense.Waiver `json:"waivers,omitempty"`
}
