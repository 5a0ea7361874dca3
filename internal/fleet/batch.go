package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/world/job"
)

const (
	heartbeat   = 500 * time.Millisecond // a cancellation comes with its answer
	begunSuffix = "-begun"
	fullReports = 32 << 20 // with more, the rest of a batch is handed back
)

// runBatch is the activity. Its errors go into the history, so they say nothing of any job.
func (w *worker) runBatch(ctx context.Context, s summons) (name string, err error) {
	w.busy.RLock()
	defer w.busy.RUnlock()
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	go w.beat(ctx, s, abandon)
	if err := w.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer w.slots.Release(1)
	var orders []*order
	if err := w.site.Store.Get(ctx, s.Batch, &orders); errors.Is(err, store.ErrMissing) {
		return "", w.final("does not find the jobs in its store; give it the same %s", StoreVariable)
	} else if err != nil {
		return "", err
	}
	// The store, unlike the server's count of attempts, cannot be told that this is the first.
	var out delivery
	if err := w.site.Store.Get(ctx, s.Batch+begunSuffix, &out.Again); err != nil && !errors.Is(err, store.ErrMissing) {
		return "", err
	}
	if err := w.site.Store.Put(ctx, s.Batch+begunSuffix, true); err != nil {
		return "", err
	}
	start, size := time.Now(), 0
	for _, o := range orders {
		o.Again = o.Again || out.Again
		r, err := w.runOnce(ctx, o)
		if err != nil {
			return "", lo.Ternary(errors.Is(context.Cause(ctx), errAbandoned), w.final("has lost sight of the jobs' client"), err)
		}
		if out.Reports, size = append(out.Reports, r), size+r.size(); time.Since(start) > overrun || size > fullReports {
			break
		}
	}
	name = rand.Text()
	return name, w.site.Store.Put(ctx, s.Batch+"-"+name, out)
}

// final is an error after which a batch is not tried again.
func (w *worker) final(format string, args ...any) error {
	return temporal.NewNonRetryableApplicationError("the worker "+w.Name+" "+fmt.Sprintf(format, args...), "", nil)
}

var errAbandoned = errors.New("abandoned")

// beat tells the server that the worker lives, and ends the batch if its client does not.
func (w *worker) beat(ctx context.Context, s summons, abandon context.CancelCauseFunc) {
	go func() {
		for last, changed := 0, time.Now(); pause(ctx, s.Patience/3); {
			var now int
			if err := w.site.Store.Get(ctx, s.Client, &now); err == nil && now != last {
				last, changed = now, time.Now()
			} else if time.Since(changed) > s.Patience {
				abandon(errAbandoned)
			}
		}
	}()
	for pause(ctx, heartbeat) {
		activity.RecordHeartbeat(context.WithoutCancel(ctx)) // one that the end of the batch cut off would be logged as an error
	}
}

// runOnce runs a job unless it has failed before. A failure is in the store before anything else begins, so no loss can undo it.
func (w *worker) runOnce(ctx context.Context, o *order) (r report, err error) {
	var earlier *report
	if o.Again {
		if earlier, err = w.site.earlier(ctx, o); err != nil || earlier != nil && !earlier.Unfinished {
			return lo.FromPtr(earlier), err
		}
	}
	notes := &failures{keep: func(tests []string) {
		tests = lo.Union(tests, lo.FromPtr(earlier).Result.Failures)
		_ = w.site.Store.Put(context.WithoutCancel(ctx), o.Name, report{Unfinished: true, Result: job.Result{Worker: w.Name, Failures: tests}})
	}}
	r, err = w.run(ctx, o, notes.add)
	if r.Result.Failures, r.Result.Worker, r.Result.Address = notes.end(err != nil), w.Name, w.address; err != nil {
		return r, err
	}
	if r = r.after(earlier); r.passed() || r.Resend {
		return r, nil
	}
	if err := w.site.Store.Put(context.WithoutCancel(ctx), o.Name, r); err != nil {
		return r, w.final("cannot write to the store: %v", err)
	}
	return r, nil
}

// failures collects the tests that fail in one job, and has them kept while the job goes on.
type failures struct {
	keep func([]string)

	mu      sync.Mutex
	tests   []string
	due     bool
	keeping sync.Mutex
	ended   bool
}

func (f *failures) add(test string) {
	const soon = 100 * time.Millisecond // most jobs have ended by then
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tests = append(f.tests, test); !f.due {
		f.due = true
		time.AfterFunc(soon, f.flush)
	}
}

func (f *failures) flush() {
	f.keeping.Lock()
	defer f.keeping.Unlock()
	f.mu.Lock()
	tests := slices.Clone(f.tests)
	f.due = false
	f.mu.Unlock()
	if !f.ended && len(tests) > 0 {
		f.keep(tests)
	}
}

// end comes when the job is dead.
func (f *failures) end(cutShort bool) []string {
	if cutShort {
		f.flush()
	}
	f.keeping.Lock()
	defer f.keeping.Unlock()
	f.ended = true
	return lo.Uniq(f.tests)
}
