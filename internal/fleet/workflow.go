package fleet

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The names that Temporal knows.
const (
	batchWorkflow = "recurve-batch"
	pingWorkflow  = "recurve-ping"
	batchActivity = "run"
)

// A summons is all that a batch leaves in Temporal's history. Each batch is a
// workflow of its own, so no history grows with the number of jobs.
type summons struct {
	Batch    string // the name of its orders in the store
	Client   string // the name of its client's sign of life
	Attempts int32
	Patience time.Duration
}

// silence is how long a worker may miss its heartbeat before it counts as lost.
func silence(patience time.Duration) time.Duration {
	return min(max(patience/3, 3*time.Second), 10*time.Second)
}

// runBatch returns the name of the delivery. A job that fails does not fail the activity, so only a loss is retried.
func runBatch(ctx workflow.Context, s summons) (name string, err error) {
	const forEver = 365 * 24 * time.Hour // each job has its own limit
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: forEver, HeartbeatTimeout: silence(s.Patience), WaitForCancellation: true,
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: s.Attempts},
	})
	err = workflow.ExecuteActivity(ctx, batchActivity, s).Get(ctx, &name)
	return name, err
}

// ping ends as soon as a worker of its queue is alive, however busy that is.
func ping(workflow.Context) error { return nil }
