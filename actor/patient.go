package actor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// Patient sits out an agent's usage limits and passing errors within one turn, so that they cost no try.
// While Agent is out of service, Fallback works, if there is one. Every turn begins with Agent.
type Patient struct {
	Agent, Fallback Actor
}

// How long to wait, and how often.
const (
	firstBackoff   = 15 * time.Second
	longestBackoff = 15 * time.Minute
	mostTransient  = 10               // passing errors of one agent in a turn: about an hour of them
	resetMargin    = 30 * time.Second // clocks differ, and a reset is often given to the minute
	longestWait    = 24 * time.Hour   // from the start of the turn
	clockCheck     = time.Minute      // a timer stands still while the machine sleeps
)

const resumed = "\n\nAn earlier start on this task was cut short by an outage. The checkout may hold its unfinished edits.\n"

// A shift is one agent's record in a turn.
type shift struct {
	Actor
	back             time.Time // when to try it again
	last             *Failure
	outages, passing int
}

// Act implements [Actor]. It returns a [Limited] or [Transient] failure only
// when no agent will be back within a day, or before ctx's deadline.
func (p Patient) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	shifts := []*shift{{Actor: p.Agent}}
	if p.Fallback != nil {
		shifts = append(shifts, &shift{Actor: p.Fallback})
	}
	latest := time.Now().Add(longestWait)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(latest) {
		latest = deadline
	}
	var spent Usage
	attempt := turn
	attempt.Report = func(a Activity) {
		a.Usage = a.Usage.Plus(spent)
		turn.report(a)
	}
	for next := shifts[0]; ; {
		reply, err := next.Act(ctx, checkout, attempt)
		spent, attempt.Prompt = spent.Plus(reply.Usage), turn.Prompt+resumed
		reply.Usage = spent
		failure, ok := errors.AsType[*Failure](err)
		if !ok || failure.Fault != Limited && failure.Fault != Transient {
			return reply, err
		}
		if attempt.Budget, ok = turn.Budget.Left(spent); !ok {
			return reply, overBudget(failure.Agent, turn.Budget, spent)
		}
		next.rest(failure)
		shifts = slices.DeleteFunc(shifts, func(s *shift) bool { return s.passing >= mostTransient || s.back.After(latest) })
		if len(shifts) == 0 {
			return reply, failure
		}
		next = slices.MinFunc(shifts, func(a, b *shift) int { return a.back.Compare(b.back) })
		if next.last == nil {
			attempt.report(Activity{Doing: oneLine("the fallback takes over, since " + failure.Error())})
			continue
		}
		attempt.report(Activity{Doing: text.Line("waiting, since " + next.last.Error()), Until: next.back})
		if err := sleepUntil(ctx, next.back); err != nil {
			return Reply{Usage: spent}, err
		}
	}
}

// rest decides when an agent that has just failed is tried again. A reset that has passed is no guide.
func (s *shift) rest(f *Failure) {
	now := time.Now().Round(0) // the wall clock
	s.last, s.back = f, now.Add(min(firstBackoff<<min(s.outages, 16), longestBackoff))
	if s.outages++; f.Fault == Transient {
		s.passing++
	}
	if f.Reset.After(now) {
		s.back = f.Reset.Add(resetMargin)
	}
}

func sleepUntil(ctx context.Context, when time.Time) error {
	for time.Now().Before(when) && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(when), clockCheck)):
		}
	}
	return ctx.Err()
}

func overBudget(agent string, budget, spent Usage) *Failure {
	key := "limits.dollars"
	if budget.Tokens > 0 && spent.Tokens >= budget.Tokens {
		key = "limits.tokens"
	}
	return &Failure{
		Fault: OverBudget, Agent: agent, Ending: "the budget used up", Output: "this turn spent " + spent.String(),
		Fix: "to allow more, raise " + key,
	}
}
