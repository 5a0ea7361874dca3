package fleet

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/client"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// identity is how a worker appears in Temporal's lists.
func identity(name string, slots int, toolchains []toolchain) string {
	return fmt.Sprintf("%s (slots=%d %s)", name, slots, describe(toolchains))
}

var slotsWord = regexp.MustCompile(`\(slots=(\d{1,4}) `)

func slotsOf(identities []string) int {
	return max(1, lo.SumBy(identities, func(identity string) int {
		n, _ := strconv.Atoi(lo.LastOrEmpty(slotsWord.FindStringSubmatch(identity)))
		return n
	}))
}

// workers lists those that have polled a queue in the last few minutes.
func (r *Runner) workers(ctx context.Context, queue string) ([]string, error) {
	described, err := r.temporal.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	return slices.Sorted(slices.Values(lo.Map(described.GetPollers(), func(p *taskqueue.PollerInfo, _ int) string { return p.GetIdentity() }))), err
}

func (l *lane) isDown() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.down != nil
}

// watch follows the size of the fleet, and takes the lane down when no worker has been heard of for too long.
// It goes on for a while after that, so that later jobs need not wait as long, and bring the lane up again.
func (l *lane) watch() {
	const downFor = 5 * time.Minute
	step := min(l.patience/6, 5*time.Second)
	for ok := true; ok; ok = pause(l.ctx, step/5) {
		l.mu.Lock()
		silent := time.Since(l.heard)
		if len(l.waiting)+len(l.flights) == 0 && (l.down == nil || silent > l.patience+downFor) {
			l.watching, l.down = false, nil
			l.mu.Unlock()
			return
		}
		l.mu.Unlock()
		alive := silent > 2*step && l.ping(max(l.patience-silent, 2*time.Second))
		slots, fault := l.look()
		l.mu.Lock()
		if l.slots = lo.CoalesceOrEmpty(slots, l.slots); alive {
			l.heard, l.down = time.Now(), nil
		} else if silent > 2*step && time.Since(l.heard) > l.patience {
			l.down = fault
			for f := range l.flights {
				f.abort()
			}
		}
		l.mu.Unlock()
		l.dispatch()
	}
}

// ping reports whether a worker answers in time.
func (l *lane) ping(limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(l.ctx, limit)
	defer cancel()
	options := client.StartWorkflowOptions{ID: l.newName(), TaskQueue: l.queue, WorkflowExecutionTimeout: limit, WorkflowTaskTimeout: min(limit, 3*time.Second)}
	run, err := l.temporal.ExecuteWorkflow(ctx, options, pingWorkflow)
	return err == nil && run.Get(ctx, nil) == nil
}

// look asks the server who is there, and says what is wrong if none of them answers.
func (l *lane) look() (slots int, _ *job.Fault) {
	ctx, cancel := context.WithTimeout(l.ctx, 3*time.Second)
	defer cancel()
	server := l.site.Temporal.HostPort
	matching, err := l.workers(ctx, l.queue)
	if err != nil {
		return 0, outage("the Temporal server at %s has not answered for %s (%v); start it, or check TEMPORAL_ADDRESS and Temporal's other settings",
			server, l.patience, err)
	}
	all, _ := l.workers(ctx, l.site.queue(nil))
	others := ""
	if all = lo.Without(all, matching...); len(all) > 0 {
		others = "; those that do not match are " + text.List(all, 3)
	}
	return slotsOf(matching), outage("no worker with %s has answered at %s for %s; start `recurve-fleet worker` on such a machine, with the key of %s%s",
		l.needs, server, l.patience, l.site.Name, others)
}
