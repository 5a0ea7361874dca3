package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/recurve-go/recurve/internal/fleet/parcel"
	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/world/job"
)

// A Runner is a [job.Fleet]. It runs here the jobs that do not leave.
type Runner struct {
	job.Runner
	site     *Site
	temporal client.Client
	name     string // starts the name of all that it puts in the store, but for blobs

	luggage atomic.Pointer[luggage]
	serial  atomic.Int64
	writes  atomic.Int64 // local jobs that have had a folder to write

	ctx     context.Context // ends at Close
	close   context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	lanes map[string]*lane
}

// NewRunner connects when the first job leaves. Close cleans up after it.
func NewRunner(site *Site, local job.Runner) (_ *Runner, err error) {
	if !local.Isolates() {
		return nil, errors.New("recurve-fleet needs Linux and the sandbox; without them, use recurve")
	}
	r := &Runner{Runner: local, site: site, name: rand.Text() + "-", lanes: map[string]*lane{}}
	options := site.Temporal
	options.Logger = slog.New(slog.DiscardHandler)
	if r.temporal, err = client.NewLazyClient(options); err != nil {
		return nil, fmt.Errorf("cannot use Temporal's settings: %w", err)
	}
	r.ctx, r.close = context.WithCancel(context.Background())
	r.repack(nil, site.Store)
	return r, nil
}

// repack forgets what is in the store, unless that has been done since old was in use.
func (r *Runner) repack(old *luggage, s *store.Store) {
	r.luggage.CompareAndSwap(old, &luggage{Packer: parcel.Packer{Store: s}, local: r.Runner})
}

func (r *Runner) newName() string { return fmt.Sprint(r.name, r.serial.Add(1)) }

// Close must come after the last job.
func (r *Runner) Close() {
	r.close()
	r.running.Wait()
	if r.serial.Load() > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), farewell)
		defer cancel()
		_ = r.site.Store.DropAll(ctx, r.name) // else the workers sweep it up
	}
	r.temporal.Close()
}

// Run implements [job.Runner]. If a job leaves and has no result, the error is a [job.Fault].
func (r *Runner) Run(ctx context.Context, j job.Job) (job.Result, error) {
	j.Tree.Hide = slices.Concat(j.Tree.Hide, r.site.Hide)
	if !j.Leaves() {
		if len(j.Write) > 0 {
			defer r.writes.Add(1)
		}
		return r.Runner.Run(ctx, j)
	}
	got := r.send(ctx, j)
	if got.Resend {
		got = r.send(ctx, j)
	}
	switch {
	case ctx.Err() != nil:
		return job.Result{}, ctx.Err()
	case got.Fault != nil:
		return job.Result{}, got.Fault
	}
	return got.Tape.Replay(ctx, j, got.Result)
}

func (r *Runner) send(ctx context.Context, j job.Job) report {
	if j.Kit.State == "" { // nothing is known to stay the same
		j.Kit.State = rand.Text()
	}
	l := r.luggage.Load()
	o, err := l.pack(ctx, j, r.writes.Load())
	if err != nil {
		return report{Fault: outage("cannot put a job's files in the fleet's store: %v", err)}
	}
	o.Name = r.newName()
	got := r.lane(o.Toolchains, j.Only).carry(ctx, o)
	if got.Resend {
		r.repack(l, r.site.Store.Mending())
	}
	return got
}

// lane finds the one for a worker's address, if there is one, and else the one for the toolchains.
func (r *Runner) lane(toolchains []toolchain, address string) *lane {
	queue, patience := r.site.queue(toolchains), r.site.Patience
	if address != "" { // no other worker will come
		queue, patience = address, silence(patience)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.lanes) == 0 {
		r.running.Go(r.live)
	}
	if r.lanes[queue] == nil {
		r.lanes[queue] = &lane{Runner: r, queue: queue, needs: describe(toolchains), patience: patience, slots: 1, flights: map[*flight]bool{}}
	}
	return r.lanes[queue]
}

// live keeps up the sign by which workers tell that this process has not been killed.
func (r *Runner) live() {
	for beat := 1; pause(r.ctx, r.site.Patience/3); beat++ {
		_ = r.site.Store.Put(r.ctx, r.name, beat)
	}
}

// Width implements [job.Fleet]: enough for two full batches in each slot.
func (r *Runner) Width() int {
	ctx, cancel := context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	workers, _ := r.workers(ctx, r.site.queue(nil))
	return 2 * longestBatch * slotsOf(workers)
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
