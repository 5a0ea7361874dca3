package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world/job"
)

// asRun is the claim's command as a `run` check, which has the same inputs and needs the same caches.
func asRun(c claims.Claim, command string) *Result {
	return &Result{Claim: claims.Claim{Run: command, Inputs: c.Inputs, Timeout: c.Timeout, Network: c.Network}}
}

// wrapped returns the job of a `run` check inside a script, which gets the command as $1, and then args.
func wrapped(run *Result, script string, args ...string) job.Job {
	j := shellJob(run.Claim)
	j.Travel = job.Stays // these run one at a time, and a metric's two readings must come from one machine
	j.Command = append([]string{"sh", "-c", script, "sh", run.Claim.Run}, args...)
	return j
}

// ending judges a command that did not succeed. exited is the state of one that ran to its end.
func ending(result job.Result, exited check.State) check.Verdict {
	const kept = 16 << 10
	state := lo.Ternary(shellStatus(claims.Claim{}, result) == Red, exited, check.Unknown)
	return state.Saying("its command gave %s; have it run to its end and exit with 0", result.Ending()).With(text.Shorten(result.Output, kept))
}

// noteJob notes a command's run for the evidence, and what it altered for the boundary.
func (r *Result) noteJob(result job.Result) {
	r.Ran, r.changed = &Execution{&result.Exit, result.Duration, result.Output}, result.Changed
}

// runCommand runs a claim's command, inside a script, on a tree that is thrown away.
func (m *Measurement) runCommand(ctx context.Context, r, run *Result, script string, args ...string) (job.Result, error) {
	if err := m.prepareShell(ctx, []*Result{run}); err != nil {
		return job.Result{}, err
	}
	j := wrapped(run, script, args...)
	j.Tree.Audit = true
	result, err := m.runOnCleanTree(ctx, j)
	r.noteJob(result)
	return result, err
}
