package recurve

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// prove shows the prover a candidate that would be committed, and returns any doubt that is for the owner.
// A veto takes the measurement out of j. There is no way for the prover to put one in.
func (r *run) prove(ctx context.Context, t *turn, j *sense.Judgement) (doubt string, err error) {
	ownersWord := t.approval != nil && (t.approval.Kind == AskPartial || t.approval.Kind == AskDeferral)
	if r.Actors[actor.Prover] == nil || ownersWord || !r.wouldKeep(*j) {
		return "", nil
	}
	proof, err := r.askProver(ctx, t, *j)
	if err != nil {
		return "", err
	}
	t.Proof = &proof
	switch onPartial := r.green.Contract.Settings.OnPartial; {
	case proof.Verdict == actor.Proven, proof.Verdict == actor.Partial && onPartial == claims.PartialKeep:
		return "", nil
	case proof.Verdict == actor.Partial && onPartial == claims.PartialAsk:
		doubt = "the checks pass, but the prover is not sure: " + proof.Reason
	}
	t.Outcome, j.Measurement = Vetoed, nil
	t.Notes = append(t.Notes, "the prover said "+proof.String())
	return doubt, nil
}

// askProver passes on what was measured and what was changed, and no word of the builder's.
func (r *run) askProver(ctx context.Context, t *turn, j sense.Judgement) (actor.Proof, error) {
	diff, err := r.green.Diff(ctx, j.Candidate)
	if err != nil {
		return actor.Proof{}, err
	}
	brief := prompt.Brief{Role: actor.Prover, Points: t.item.Points, Diff: diff, Echoes: j.Echoes, Vector: j.Measurement.Vector}
	met := sense.IDs(closed(r.green, j.Measurement))
	brief.Claims = lo.Filter(r.green.Unmet(), func(result *sense.Result, _ int) bool { return lo.Contains(met, result.ID) })
	c, err := r.call(ctx, t, j.Candidate, brief)
	if err != nil || c.failure == nil {
		proof := actor.ReadProof(c.Output, brief.String())
		proof.Reason = r.redact(text.Clean(proof.Reason))
		for i, check := range proof.Checks {
			proof.Checks[i].What = r.redact(check.What)
		}
		return proof, err
	}
	if c.failure.Fault.Halts() {
		_, overBudget := r.budget()
		t.Free = c.failure.Fault != actor.Unstartable && c.failure.Fault != actor.OverBudget
		return actor.Proof{}, cmp.Or(outOfService(actor.Prover, c.failure), overBudget)
	}
	proof := actor.Proof{Verdict: actor.Rejected, Reason: "the prover gave no answer: " + c.failure.Error()}
	if c.failure.Fault != actor.TimedOut {
		r.alert("in cycle %d %s", t.Cycle, proof.Reason)
	}
	return proof, nil
}
