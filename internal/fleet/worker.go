package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/samber/lo"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	temporal "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/semaphore"

	"github.com/recurve-go/recurve/internal/fleet/memo"
	"github.com/recurve-go/recurve/internal/fleet/parcel"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

// WorkerOptions say how a worker runs.
type WorkerOptions struct {
	Name      string // for evidence and for messages
	Slots     int    // how many jobs it runs at once
	Cache     string // a folder that no job sees; workers may share it
	CacheSize int64
	Log       *slog.Logger
	Ready     func(identity string)
}

type worker struct {
	WorkerOptions
	site    *Site
	address string // the task queue that it has to itself
	sandbox job.Runner
	shelf   *parcel.Shelf
	scratch string
	golang  ownGo
	slots   *semaphore.Weighted // shared by its queues
	busy    sync.RWMutex        // batches read-lock it

	lacks  memo.Table[string]
	warmed memo.Table[job.Result]
	found  memo.Table[[]toolchain]
}

// Work runs the fleet's jobs in a sandbox until ctx ends. Those that it then has are run again elsewhere.
func Work(ctx context.Context, site *Site, sandbox job.Runner, o WorkerOptions) error {
	w := &worker{WorkerOptions: o, site: site, address: site.Name + "-" + rand.Text(), sandbox: sandbox, slots: semaphore.NewWeighted(int64(o.Slots))}
	toolchains, err := findToolchains(ctx, job.Plain{}, job.Job{Tree: job.Tree{Dir: "/"}, Env: os.Environ()}, knownToolchains)
	if err == nil && len(toolchains) > 0 && toolchains[0].Name == "go" {
		w.golang, err = findGo(ctx)
	}
	if err != nil {
		return err
	}
	leave, err := w.moveIn()
	if err != nil {
		return fmt.Errorf("cannot prepare the worker's cache: %w", err)
	}
	defer leave()
	options := site.Temporal
	options.Logger, options.Identity = o.Log, identity(o.Name, o.Slots, toolchains)
	server, err := client.DialContext(ctx, options)
	if err != nil {
		return fmt.Errorf("cannot reach the Temporal server at %s: %w; start it, or set TEMPORAL_ADDRESS", options.HostPort, err)
	}
	defer server.Close()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	queues := lo.Map(subsets(toolchains), func(needs []toolchain, _ int) string { return site.queue(needs) })
	for _, queue := range append(queues, w.address) {
		poller := temporal.New(server, queue, temporal.Options{
			MaxConcurrentActivityExecutionSize: o.Slots, MaxHeartbeatThrottleInterval: heartbeat, DeadlockDetectionTimeout: time.Minute,
			BackgroundActivityContext: ctx, OnFatalError: fail, WorkerStopTimeout: time.Second,
		})
		poller.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
		poller.RegisterWorkflowWithOptions(ping, workflow.RegisterOptions{Name: pingWorkflow})
		poller.RegisterActivityWithOptions(w.runBatch, activity.RegisterOptions{Name: batchActivity})
		if err := poller.Start(); err != nil {
			return fmt.Errorf("cannot take jobs from the Temporal server at %s: %w", options.HostPort, err)
		}
		defer poller.Stop()
	}
	o.Ready(options.Identity)
	w.keepHouse(ctx)
	w.busy.Lock() // until the last job is dead
	defer w.busy.Unlock()
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// moveIn takes a folder of the cache that no other worker has.
func (w *worker) moveIn() (leave func(), err error) {
	for n := 0; ; n++ {
		dir := filepath.Join(w.Cache, fmt.Sprint("worker-", n))
		lock := flock.New(dir + ".lock")
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		if got, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !got {
			continue
		}
		w.scratch = filepath.Join(dir, "scratch")
		w.shelf, err = parcel.NewShelf(w.site.Store, dir, w.CacheSize)
		leave = func() { _ = errors.Join(w.shelf.Close(), system.RemoveAll(w.scratch), lock.Unlock()) }
		return leave, errors.Join(err, system.RemoveAll(w.scratch), os.Mkdir(w.scratch, 0o700))
	}
}

// keepHouse deletes what is no longer needed, here and in the store, until ctx ends.
func (w *worker) keepHouse(ctx context.Context) {
	const idle = 10 * time.Minute
	for minute, ok := 0, true; ok; minute, ok = minute+1, pause(ctx, time.Minute) {
		if w.shelf.Tidy(idle); minute%(6*60) != 0 {
			continue
		}
		if err := w.site.Store.Sweep(ctx); err != nil && ctx.Err() == nil {
			w.Log.Warn("cannot sweep the store", "error", err)
		}
	}
}
