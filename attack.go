package recurve

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/sense"
)

// attack gives the adversary its turns at claims that have just closed. They
// add no vector: a finding only adds a test, and a miss ends the attack.
func (r *run) attack(ctx context.Context, closed []*sense.Result) error {
	if r.Actors[actor.Adversary] == nil || len(closed) == 0 {
		return nil
	}
	it := &item{Item: &agenda.Item{Name: agenda.Name(closed), Role: actor.Adversary, Claims: closed}}
	for range r.Limits.Attacks {
		before := r.mem()
		_, err := r.budget()
		if err == nil {
			err = r.take(ctx, before.Cycles, it, r.challenge)
		}
		// Nothing that befalls the adversary can undo what has been measured.
		if _, halts := errors.AsType[halt](err); halts && !r.decision.Finishes() || r.mem().Open != nil {
			return err
		} else if err != nil {
			r.alert("the adversary did not finish its turn: %v", err)
		}
		if r.mem().Commits == before.Commits {
			break
		}
	}
	return nil
}

func (r *run) challenge(ctx context.Context, t *turn, c sense.Candidate) error {
	if t.tree == t.from {
		t.Outcome = Unchanged
		return nil
	}
	c.Rules.Exemptions = nil
	j, err := r.Sensor.Challenge(ctx, c)
	if err != nil {
		return err
	}
	t.Outcome, t.Offers, t.Notes = Discarded, j.Offers, append(t.Notes, crossingNotes(j.Crossings)...)
	if dispute, ok := lo.Find(j.Offers, func(o sense.Offer) bool { return o.Disputes }); ok {
		why := "the adversary's test " + dispute.Test + " fails on the real tree; decide which of the two is wrong:\n" + dispute.Why
		t.question = &Question{Kind: AskDispute, Item: t.Item, Role: t.Role, Text: why}
	}
	if len(j.Offers)+len(j.Crossings) == 0 {
		t.Notes = append(t.Notes, "it brings no new test")
	}
	if j.Measurement == nil || !noWorse(j.Measurement, r.green) {
		return nil
	}
	t.Vector, t.Measurement = &j.Measurement.Vector, j.Measurement
	return r.checkpoint(ctx, t, j)
}

func noWorse(m, green *sense.Measurement) bool {
	v := m.Vector
	v.Uncovered = max(v.Uncovered, green.Vector.Uncovered)
	return v == green.Vector
}
