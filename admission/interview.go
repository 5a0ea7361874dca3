package admission

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"
)

// Patience is how many rounds in a row may leave the worklist no shorter.
const Patience = 3

// Stalled is the interview's stopping rule. sizes is the length of the worklist at the start, and after each round.
func Stalled(sizes []int) bool {
	n := len(sizes) - Patience
	return n > 0 && slices.Min(sizes[n:]) >= slices.Min(sizes[:n])
}

// ErrStop from [Interview.Ask] ends the interview with the answers given so far.
var ErrStop = errors.New("the interview was stopped")

// An Interview asks the owner about the worklist, round by round.
type Interview struct {
	Rater   Rater
	Claimed []string // as for [Admit]
	// Ask puts the nth of a round's questions, from 1.
	Ask func(ctx context.Context, f Finding, n, of int) (Reply, error)
	// Save gets the goal after every reply that changes it, before anything else can fail.
	Save func(*Goal) error
}

// Run ends when the worklist is empty, all of it has been skipped, the owner stops, or it has [Stalled].
// Even with an error, the goal that it returns has every reply.
func (i Interview) Run(ctx context.Context, goal *Goal) (*Goal, Report, error) {
	rater := remembering{i.Rater, map[string]Rating{}}
	skipped := map[string]bool{}
	var sizes []int
	for stopped := false; ; {
		report, err := Admit(ctx, goal, rater, i.Claimed...)
		if err != nil {
			return goal, Report{}, err
		}
		sizes = append(sizes, len(report.Worklist()))
		open := lo.Reject(report.Worklist(), func(f Finding, _ int) bool { return skipped[f.ID] })
		if !stopped && len(open) > 0 && Stalled(sizes) {
			report.Verdict, report.Stalled, stopped = NotGateable, true, true
		}
		if stopped || len(open) == 0 {
			return goal, report, nil
		}
		goal, err = i.round(ctx, goal, open, skipped)
		if stopped = errors.Is(err, ErrStop); err != nil && !stopped {
			return goal, report, err
		}
	}
}

func (i Interview) round(ctx context.Context, goal *Goal, open []Finding, skipped map[string]bool) (*Goal, error) {
	for n, f := range open {
		reply, err := i.Ask(ctx, f, n+1, len(open))
		if err != nil {
			return goal, err
		}
		if len(reply.edits(f.Assertion)) == 0 {
			skipped[f.ID] = true
			continue
		}
		amended, err := goal.Amend(map[string]Reply{f.ID: reply})
		if err != nil {
			return goal, err
		}
		goal = amended
		if err := i.Save(goal); err != nil {
			return goal, err
		}
	}
	return goal, nil
}

// remembering rates each wording once, so that an agent is not paid twice and cannot change its mind.
type remembering struct {
	Rater
	known map[string]Rating
}

func (r remembering) Rate(ctx context.Context, assertions []Assertion) ([]Rating, error) {
	fresh := lo.Reject(assertions, func(a Assertion, _ int) bool { return lo.HasKey(r.known, a.String()) })
	ratings, err := rate(ctx, r.Rater, fresh)
	if err != nil {
		return nil, err
	}
	for i, a := range fresh {
		r.known[a.String()] = ratings[i]
	}
	return lo.Map(assertions, func(a Assertion, _ int) Rating { return r.known[a.String()] }), nil
}
