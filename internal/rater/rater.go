// Package rater has an agent rate the assertions of a goal.
package rater

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/world/job"
)

// Item is the RECURVE_ITEM of a rating.
const Item = "admission"

// batch is how many assertions one turn rates. A longer answer is often cut short.
const batch = 50

// Agent is an [admission.Rater]. It takes its turns as the prover, whose checkout is read-only.
type Agent struct {
	Actor    actor.Actor
	Checkout func(ctx context.Context, use func(job.Runner)) error
	Turn     actor.Turn // its limits and its Report
}

// Rate implements [admission.Rater]. Anything but a whole answer in the agent's own words is an error.
func (a Agent) Rate(ctx context.Context, assertions []admission.Assertion) ([]admission.Rating, error) {
	var all []admission.Rating
	for some := range slices.Chunk(assertions, batch) {
		turn := a.Turn
		turn.Role, turn.Item, turn.Prompt = actor.Prover, Item, prompt(some)
		var reply actor.Reply
		var actErr error
		err := a.Checkout(ctx, func(checkout job.Runner) { reply, actErr = a.Actor.Act(ctx, checkout, turn) })
		if err = errors.Join(err, actErr); err != nil {
			return nil, fmt.Errorf("the goal was not rated: %w", err)
		}
		ratings, err := read(reply.Output, turn.Prompt, some)
		if err != nil {
			return nil, fmt.Errorf("the goal was not rated: the agent's answer %w; try again, or use the built-in rater", err)
		}
		all = append(all, ratings...)
	}
	return all, nil
}

//go:embed prompt.txt
var instructions string

func prompt(assertions []admission.Assertion) string {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, a := range assertions {
		lo.Must0(encoder.Encode(map[string]string{"id": a.ID, "text": a.String()}))
	}
	return strings.Replace(instructions, "{assertions}\n", lines.String(), 1)
}
