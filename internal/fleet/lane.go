package fleet

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

// A batch is meant to take batchTime. A worker hands back what it has not begun after several times that.
const (
	longestBatch = 64
	batchTime    = 500 * time.Millisecond
	overrun      = 4 * batchTime
	dispatchTime = 50 * time.Millisecond
	linger       = 2 * time.Millisecond // for jobs that are asked for together
)

// A lane makes batches for one task queue.
type lane struct {
	*Runner
	queue, needs string
	patience     time.Duration

	mu       sync.Mutex
	waiting  []*ticket
	flights  map[*flight]bool
	usual    time.Duration // how long a job takes
	slots    int
	heard    time.Time  // when a worker was last known to be alive
	down     *job.Fault // why jobs are turned away
	watching bool
}

// A ticket is a job that has been asked for.
type ticket struct {
	*order
	ctx   context.Context
	done  chan report
	alone bool // it was in a batch that was lost
}

// carry returns once the job has a report, or is cancelled and dead.
func (l *lane) carry(ctx context.Context, o *order) report {
	t := &ticket{order: o, ctx: ctx, done: make(chan report, 1)}
	l.add(t)
	defer context.AfterFunc(ctx, l.dispatch)()
	return <-t.done
}

func (l *lane) add(tickets ...*ticket) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) == 0 {
		time.AfterFunc(linger, l.dispatch)
	}
	l.waiting = append(l.waiting, tickets...)
	if !l.watching {
		l.watching, l.heard = true, time.Now()
		l.running.Go(l.watch)
	}
}

// dispatch keeps two batches under way for each slot, so that no worker waits for the next.
func (l *lane) dispatch() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(t *ticket) bool {
		ended := l.down != nil || t.ctx.Err() != nil
		if ended {
			t.done <- report{Fault: l.down}
		}
		return ended
	})
	for len(l.waiting) > 0 && len(l.flights) < 2*l.slots {
		n := batchSize(len(l.waiting), l.slots, l.usual)
		if i := slices.IndexFunc(l.waiting[:n], func(t *ticket) bool { return t.alone }); i >= 0 {
			n = max(i, 1)
		}
		f := l.newFlight(slices.Clone(l.waiting[:n]))
		l.waiting, l.flights[f] = l.waiting[n:], true
		l.running.Go(f.fly)
	}
}

// batchSize puts together only jobs that are quick, and that would have to wait for a slot anyway or are quicker than their dispatch.
func batchSize(waiting, slots int, usual time.Duration) int {
	if usual == 0 {
		return 1
	}
	share := max((waiting+slots-1)/slots, int(dispatchTime/usual))
	return lo.Clamp(min(share, waiting, int(batchTime/usual)), 1, longestBatch)
}

// landed takes back the jobs of a flight that are still to run, and learns from the others.
func (l *lane) landed(f *flight, reports []report, rest []*ticket) {
	l.mu.Lock()
	delete(l.flights, f)
	for _, r := range reports {
		took := max(r.Result.Duration, time.Millisecond)
		l.usual, l.heard = (7*lo.CoalesceOrEmpty(l.usual, took)+took)/8, time.Now()
	}
	l.waiting = append(rest, l.waiting...)
	l.mu.Unlock()
	l.dispatch()
}
