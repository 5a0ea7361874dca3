package recurve

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/sense"
)

// judge settles a candidate that is not the adversary's.
func (r *run) judge(ctx context.Context, t *turn, c sense.Candidate) error {
	if t.blocked != "" {
		return r.handOver(ctx, t, AskBlocked, t.blocked)
	}
	j, err := r.measure(ctx, t, c)
	if err != nil {
		t.Outcome = Dropped
		return err
	}
	for _, id := range lo.Without(j.Flaky, r.flaky...) {
		r.ask(Question{Kind: AskFlaky, Item: id, Claims: []string{id}, Parks: []string{id}, Text: "it is flaky, on the last green too; mend it, or make it optional"})
	}
	if why := unprovable(j.Measurement); why != "" {
		err := r.handOver(ctx, t, AskCheck, why)
		t.question.Claims = sense.IDs(r.green.Unmet()) // this candidate answers them all
		t.question.Faulty = sense.IDs(j.Measurement.Doable())
		t.question.Parks = lo.Union(t.question.Parks, t.question.Claims)
		return err
	}
	if doubt, err := r.prove(ctx, t, &j); err != nil {
		t.Outcome = Dropped
		return err
	} else if doubt != "" {
		return r.handOver(ctx, t, AskPartial, doubt)
	}
	if j.Measurement != nil {
		r.from, r.current, t.Measurement = j.Candidate, j.Measurement, j.Measurement
	}
	if t.approval == nil && t.Resumes == "" || r.wouldKeep(j) {
		r.decide(r.current, &t.Event)
	} else { // no agent has had a try, so this is no stall
		r.decision = controller.Decision{Verdict: controller.Continue}
	}
	if r.decision.Keeps() && j.Measurement != nil {
		r.agenda.Progress()
		return r.checkpoint(ctx, t, j)
	}
	return r.setBack(ctx, t, j)
}

func (r *run) measure(ctx context.Context, t *turn, c sense.Candidate) (j sense.Judgement, err error) {
	switch {
	case t.tree == t.from:
		t.Outcome = Unchanged
		return j, nil
	case t.Role == Owner:
		j.Candidate, c.Rules = t.tree, sense.Rules{}
		j.Measurement, err = r.Sensor.Remeasure(ctx, c)
	default:
		j, err = r.Sensor.Judge(ctx, c)
	}
	r.refused = lo.Union(r.refused, j.Crossings)
	t.Outcome, t.Offers = lo.Ternary(j.Measurement == nil, Discarded, Carried), j.Offers
	return j, err
}

func (r *run) wouldKeep(j sense.Judgement) bool {
	if j.Measurement == nil {
		return false
	}
	_, decision := r.next(r.vector(j.Measurement))
	return decision.Keeps()
}

// setBack notes why a candidate is not committed, for the next try.
func (r *run) setBack(ctx context.Context, t *turn, j sense.Judgement) error {
	givenUp := r.decision.Verdict != controller.Continue || t.Role == Owner
	if t.Outcome == Carried && givenUp {
		t.Outcome = Dropped
	}
	t.Notes = slices.Concat(t.Notes, whyNot(t.Outcome, j, r.green, t.item))
	r.tries = append(r.tries, prompt.Try{Cycle: t.Cycle, Notes: slices.Concat(t.Notes, offerNotes(j.Offers))})
	switch {
	case t.Role == Owner:
		r.revert()
	case t.Outcome == Discarded && givenUp:
		return r.askForExemption(ctx, t)
	}
	return nil
}

// handOver parks the item for the owner. That adds no vector.
func (r *run) handOver(ctx context.Context, t *turn, kind QuestionKind, why string) error {
	t.Outcome, t.Said, t.Notes = Blocked, "", append(t.Notes, why)
	r.revert()
	r.decision = controller.Decision{Verdict: controller.Continue}
	return r.about(context.WithoutCancel(ctx), t, kind, why)
}

// unprovable asks the owner about a candidate whose only fault is that a check cannot be made to fail; or returns "".
func unprovable(m *sense.Measurement) string {
	if m == nil || len(m.Doable()) == 0 || !lo.EveryBy(m.Doable(), func(r *sense.Result) bool { return r.Faulty }) {
		return ""
	}
	return strings.Join(unmetNotes(m.Unmet()), "\n")
}
