package recurve

import (
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// The names of events.
const (
	BaseMeasured = "base.measured"
	TurnStarted  = "turn.started"
	TurnEnded    = "turn.ended"
	RunEnded     = "run.ended"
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

// Halt is the verdict of a run that ends before the controller has said stop. It is never a success.
const Halt controller.Verdict = "HALT"

// Why a run halts.
const (
	NeedsOwner  controller.Reason = "needs-owner"
	OutOfCycles controller.Reason = "cycles"
	OutOfHours  controller.Reason = "hours"
	Interrupted controller.Reason = "interrupted"
	AgentFailed controller.Reason = "agent"
	Failed      controller.Reason = "error"
)

// A halt travels as an error, so that any step can end the run.
type halt struct {
	reason controller.Reason
	notes  []string
}

func (h halt) Error() string { return lo.FirstOr(h.notes, string(h.reason)) }

// An Event is one step of a run.
type Event struct {
	Event string `json:"event"`

	Cycle    int                `json:"cycle,omitempty"`
	Role     actor.Role         `json:"role,omitempty"`
	Item     string             `json:"item,omitempty"`
	Said     string             `json:"said,omitempty"` // the agent's last line
	Outcome  Outcome            `json:"outcome,omitempty"`
	Vector   *controller.Vector `json:"vector,omitempty"`
	Verdict  controller.Verdict `json:"verdict,omitempty"`
	Reason   controller.Reason  `json:"reason,omitempty"`
	Notes    []string           `json:"notes,omitempty"`
	Offers   []sense.Offer      `json:"offers,omitempty"`
	Proof    *actor.Proof       `json:"proof,omitempty"`
	Echoes   []string           `json:"echoes,omitempty"` // literals of the tests that the code repeats
	Exempted []sense.Exemption  `json:"exempted,omitempty"`
	Commit   world.Commit       `json:"commit,omitempty"`
	Ref      string             `json:"ref,omitempty"` // where a candidate that was not committed whole is kept

	*Summary
}

// A Summary is the part of an event that only the last one has.
type Summary struct {
	Cycles    int        `json:"cycles"`
	Commits   int        `json:"commits"`
	Saved     []string   `json:"saved,omitempty"` // every ref of this run
	Alerts    []string   `json:"alerts,omitempty"`
	Questions []Question `json:"questions,omitempty"`
}

// A Question is something that only the owner can settle.
type Question struct {
	Item string `json:"item"`
	Text string `json:"text"`
	Ref  string `json:"ref,omitempty"` // the edit that goes with it
}
