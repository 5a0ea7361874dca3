package recurve

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// attack gives the adversary its turns at claims that have just closed. They
// add no vector: a finding only adds a test, and a miss ends the attack.
func (r *run) attack(ctx context.Context, closed []*sense.Result) {
	if r.Actors[actor.Adversary] == nil || len(closed) == 0 {
		return
	}
	it := &item{name: text.List(sense.IDs(closed), mostListed), role: actor.Adversary, claims: closed}
	for range r.Limits.Attacks {
		before := r.Commits
		// Nothing that befalls the adversary can undo what has been measured.
		if err := r.take(ctx, it, r.challenge); err != nil {
			r.Alerts = append(r.Alerts, "the adversary did not finish its turn: "+err.Error())
		}
		if r.Commits == before {
			break
		}
	}
}

func (r *run) challenge(ctx context.Context, t *turn, c sense.Candidate) error {
	if t.blocked = ""; t.tree == t.from {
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
		t.blocked = "the adversary's test " + dispute.Test + " fails on the real tree; decide which of the two is wrong:\n" + dispute.Why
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
