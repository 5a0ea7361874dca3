package recurve

import (
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world/job"
)

// prove shows the prover a candidate that would be committed. A veto takes the
// measurement out of j. There is no way for the prover to put one in.
func (r *run) prove(ctx context.Context, t *turn, j *sense.Judgement) error {
	if r.Actors[actor.Prover] == nil || j.Measurement == nil {
		return nil
	}
	if _, decision := r.next(r.vector(j.Measurement)); !decision.Keeps() {
		return nil
	}
	proof, err := r.askProver(ctx, *j)
	if failure, ok := errors.AsType[*actor.Failure](err); ok {
		if failure.Fault == actor.Unstartable {
			return halt{AgentFailed, []string{"the prover: " + failure.Error()}}
		}
		if proof = (actor.Proof{Verdict: actor.Rejected, Reason: "the prover gave no answer: " + failure.Error()}); failure.Fault != actor.TimedOut {
			r.Alerts = append(r.Alerts, fmt.Sprintf("in cycle %d %s", t.Cycle, proof.Reason))
		}
	} else if err != nil {
		return err
	}
	t.Proof = &proof
	switch onPartial := r.green.Contract.Settings.OnPartial; {
	case proof.Verdict == actor.Proven, proof.Verdict == actor.Partial && onPartial == claims.PartialKeep:
		return nil
	case proof.Verdict == actor.Partial && onPartial == claims.PartialAsk:
		t.blocked = "the checks pass, but the prover is not sure: " + proof.Reason
	}
	t.Outcome, j.Measurement = Vetoed, nil
	t.Notes = append(t.Notes, "the prover said "+proof.String())
	return nil
}

// askProver passes on what was measured and what was changed, and no word of the builder's.
func (r *run) askProver(ctx context.Context, j sense.Judgement) (actor.Proof, error) {
	diff, err := r.green.Diff(ctx, j.Candidate)
	if err != nil {
		return actor.Proof{}, err
	}
	brief := prompt.Brief{Role: actor.Prover, Points: r.item.points, Diff: diff, Echoes: j.Echoes, Vector: j.Measurement.Vector}
	met := sense.IDs(closed(r.green, j.Measurement))
	brief.Claims = lo.Filter(r.green.Unmet(), func(result *sense.Result, _ int) bool { return lo.Contains(met, result.ID) })
	var reply actor.Reply
	var actErr error
	_, err = r.World.Work(ctx, r.green, j.Candidate, func(checkout job.Runner) { reply, actErr = r.call(ctx, checkout, r.item, brief) })
	return actor.ReadProof(reply.Output, brief.String()), errors.Join(err, actErr)
}
