package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/recurve-go/recurve/world/job"
)

const (
	losses   = 3               // how many workers a job may be lost with
	farewell = 5 * time.Second // for a cancelled batch to end
)

// A flight is one batch, from its upload to its reports.
type flight struct {
	*lane
	summons
	tickets []*ticket
	ctx     context.Context // ends if one of the jobs is cancelled, or the lane goes down
	abort   context.CancelFunc
}

func (l *lane) newFlight(tickets []*ticket) *flight {
	f := &flight{lane: l, tickets: tickets, summons: summons{Batch: l.newName(), Client: l.name, Attempts: losses, Patience: l.site.Patience}}
	if len(tickets) > 1 { // any of them may be what kills a worker, so they go on alone
		f.Attempts = 1
	} else if tickets[0].alone {
		f.Attempts--
	}
	f.ctx, f.abort = context.WithCancel(l.ctx)
	return f
}

func (f *flight) fly() {
	defer f.abort()
	for _, t := range f.tickets {
		defer context.AfterFunc(t.ctx, f.abort)()
	}
	name, reports, err := f.deliver()
	_, lost := errors.AsType[*temporal.TimeoutError](err)
	var rest []*ticket
	for i, t := range f.tickets {
		switch {
		case i < len(reports):
			t.done <- reports[i]
		case err == nil: // handed back
			rest = append(rest, t)
		case f.ctx.Err() != nil || forgotten(err):
			t.Again, rest = true, append(rest, t)
		case len(f.tickets) > 1 && (lost || retryable(err)):
			t.Again, t.alone, rest = true, true, append(rest, t)
		case lost:
			t.done <- f.lastWord(t)
		default:
			t.done <- report{Fault: outage("the fleet could not run a job: %s", innermost(err))}
		}
	}
	f.landed(f, reports, rest)
	litter := []string{f.Batch, f.Batch + begunSuffix}
	for i, r := range reports {
		litter = append(litter, lo.Ternary(r.passed(), nil, []string{f.tickets[i].Name})...)
	}
	f.site.Store.Drop(f.lane.ctx, lo.Compact(append(litter, name))...)
}

// deliver returns the reports of the first so many jobs, and the name that they had in the store.
func (f *flight) deliver() (name string, _ []report, err error) {
	if err := f.site.Store.Put(f.ctx, f.Batch, lo.Map(f.tickets, func(t *ticket, _ int) *order { return t.order })); err != nil {
		return "", nil, err
	}
	if name, err = f.execute(); f.ctx.Err() != nil {
		f.recall()
		return "", nil, f.ctx.Err()
	} else if err != nil {
		return "", nil, err
	}
	var got delivery
	name = f.Batch + "-" + name // no other batch's delivery can pass for this one's
	if err := f.site.Store.Get(f.ctx, name, &got); err != nil {
		return name, nil, err
	}
	// A worker that was taken for lost may have gone on, and have seen a job fail.
	for i, r := range got.Reports {
		if t := f.tickets[i]; got.Again || t.Again {
			earlier, err := f.site.earlier(f.ctx, t.order)
			if err != nil {
				return name, nil, err
			}
			got.Reports[i] = r.after(earlier)
		}
	}
	return name, got.Reports, nil
}

// execute waits for the workflow through any loss of the server. It is the lane that gives up.
func (f *flight) execute() (name string, err error) {
	options := client.StartWorkflowOptions{
		ID: f.Batch, TaskQueue: f.queue, WorkflowTaskTimeout: silence(f.Patience), WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
	for run := client.WorkflowRun(nil); ; {
		if run == nil {
			run, err = f.temporal.ExecuteWorkflow(f.ctx, options, batchWorkflow, f.summons)
		}
		if run != nil {
			err = run.Get(f.ctx, &name)
		}
		if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); err == nil || ended || forgotten(err) || !pause(f.ctx, 250*time.Millisecond) {
			return name, err
		}
	}
}

// recall ends a batch, and waits until its worker says that the job is dead.
func (f *flight) recall() {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	f.site.Store.Drop(ctx, f.Batch) // so that it cannot begin, even if the server does not hear this
	if f.isDown() {
		brief, cancel := context.WithTimeout(ctx, farewell/5)
		defer cancel()
		_ = f.temporal.TerminateWorkflow(brief, f.Batch, "", "no worker took it")
	} else if f.temporal.CancelWorkflow(ctx, f.Batch, "") == nil {
		_ = f.temporal.GetWorkflow(ctx, f.Batch, "").Get(ctx, nil)
	}
}

// lastWord reports on a job that no worker has outlived.
func (f *flight) lastWord(t *ticket) report {
	earlier, _ := f.site.earlier(f.ctx, t.order)
	return report{Fault: &job.Fault{Cause: fmt.Sprintf("%d workers were lost while it ran; it may use up their memory", losses)}}.after(earlier)
}

// forgotten reports whether the server has come back without its database.
func forgotten(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}

func retryable(err error) bool {
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	return ok && !failure.NonRetryable()
}

// innermost leaves out the ids that Temporal wraps a worker's words in.
func innermost(err error) string {
	if failure, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return failure.Message()
	}
	return err.Error()
}
