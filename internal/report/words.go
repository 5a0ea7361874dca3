package report

import (
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
)

var endings = map[controller.Reason]string{
	controller.Done:         "every required claim holds and the frontier is empty, in a measurement that reused nothing",
	controller.Diverged:     "every last try accepted a counterexample",
	controller.Thrashing:    "every last try broke something that held",
	controller.Unmeasurable: "no last try could be measured",
	controller.Flat:         "the last tries got no closer",
	recurve.NeedsOwner:      "what is left needs you",
	recurve.OutOfCycles:     "the limit of cycles is reached",
	recurve.OutOfHours:      "the limit of hours is reached",
	recurve.Interrupted:     "the run was stopped by a signal",
	recurve.AgentFailed:     "the agent could not be started",
	controller.Waived:       "no work is left, but only because you waived a claim; this is no success",
	recurve.Completed:       "you called it complete over what is unmet; this is no success",
	recurve.OutOfDollars:    "the budget of dollars is spent",
	recurve.OutOfTokens:     "the budget of tokens is spent",
	recurve.Stopped:         "you stopped it",
	recurve.LoggedOut:       "the agent is not logged in",
	recurve.Unavailable:     "the agent is out of service for longer than the run can wait",
	recurve.Failed:          "recurve could not go on",
}

// Why explains a reason for which a run can end.
func Why(reason controller.Reason) string { return lo.ValueOr(endings, reason, string(reason)) }

// Spent writes a spend for people.
func Spent(s recurve.Spend) string {
	took := (time.Duration(s.Seconds) * time.Second).String()
	return took + lo.Ternary(s.Usage() == actor.Usage{}, "", ", "+s.Usage().String())
}
