package recurve

import (
	"errors"
	"fmt"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/world"
)

// A QuestionKind says what an approval of the question does.
type QuestionKind string

// The kinds of question.
const (
	AskBlocked   QuestionKind = "blocked"   // the agent gave up; an approval measures the edit that it left
	AskExemption QuestionKind = "exemption" // the last try broke a rule; an approval measures it all the same
	AskPartial   QuestionKind = "partial"   // the prover is not sure; an approval stands in for its proof
	AskDeferral  QuestionKind = "deferral"  // nobody could cover the points; an approval defers them
	AskCheck     QuestionKind = "check"     // a check can show nothing; an approval measures the edit again
	AskFlaky     QuestionKind = "flaky"     // a check fails now and then on the last green; any answer trusts it again
	AskDispute   QuestionKind = "dispute"   // the adversary's test fails on the real tree
	AskManual    QuestionKind = "manual"    // only the owner can judge a claim; an approval says that it holds
)

// A Question is something that only the owner can settle.
type Question struct {
	ID   int          `json:"id"` // from 1, in its run
	Kind QuestionKind `json:"kind"`
	Item string       `json:"item"`
	Text string       `json:"text"`

	Ref       string           `json:"ref,omitempty"`       // the edit that goes with it
	Role      actor.Role       `json:"role,omitempty"`      // who made the edit
	Crossings []world.Crossing `json:"crossings,omitempty"` // the rules that the edit breaks
	Points    []string         `json:"points,omitempty"`    // to defer, each as id@body
	Claims    []string         `json:"claims,omitempty"`    // it is moot once these are met
	Faulty    []string         `json:"faulty,omitempty"`    // the claims whose checks can show nothing
	Parks     []string         `json:"parks,omitempty"`     // the items that wait for the answer
	Inputs    string           `json:"inputs,omitempty"`    // the state of a manual claim's inputs
}

// Approvable is why there is nothing that an approval could do, or nil.
func (q Question) Approvable() error {
	if q.Kind == AskDispute || q.Ref == "" && len(q.Points) == 0 && q.Kind != AskManual {
		return errors.New("it comes with no edit to measure")
	}
	return q.inexcusable()
}

func (q Question) inexcusable() error {
	for _, c := range q.Crossings {
		switch {
		case claims.InContract(c.Path):
			return fmt.Errorf("its edit changes %s, and only `recurve approve` can change the contract", c.Path)
		case c.Rule == fidelity.Secret:
			return fmt.Errorf("its edit puts what looks like a secret in %s, which takes `recurve exempt --rule secret`", c.Path)
		}
	}
	return nil
}

// A Choice is what an answer decides, beside its words.
type Choice string

// The choices.
const (
	Approve Choice = "approve"
	Reject  Choice = "reject"
	Moot    Choice = "moot" // the loop's own: what was asked about is met or waived
)

// An Answer settles a question.
type Answer struct {
	Question int    `json:"question"`
	Choice   Choice `json:"choice,omitempty"`
	Text     string `json:"text,omitempty"`
}
