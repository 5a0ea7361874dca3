package recurve

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense"
)

// forOwner lists the required claims that only the owner can meet.
func forOwner(m *sense.Measurement) []*sense.Result { return lo.Without(m.Unmet(), m.Doable()...) }

// askToLook asks about the `manual` claims. It is called once agents have nothing left to do, since more work would void the answer.
func (r *run) askToLook() {
	for _, result := range lo.Filter(forOwner(r.green), func(result *sense.Result, _ int) bool { return result.Inputs != "" }) {
		r.ask(Question{
			Kind: AskManual, Item: result.ID, Claims: []string{result.ID}, Inputs: result.Inputs,
			Text: fmt.Sprintf("Does this hold in commit %s? %s\n%s", r.head().Short(), result.Claim.Says, result.Claim.Manual),
		})
	}
}

// Word is what an answer to a question of kind manual says of its claim.
func (q Question) Word(a Answer) sense.Word {
	return sense.Word{Claim: q.Item, Inputs: q.Inputs, Holds: a.Choice == Approve, Reason: a.Text}
}
