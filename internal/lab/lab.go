// Package lab makes a tree ready for jobs: a checkout, the folders that it
// borrows, a known environment, and a share of the cores. Test runners, shell
// checks and agents all work through it.
package lab

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Config is what a lab is built from.
type Config struct {
	Repo   *world.Repo
	Runner job.Runner
	Hide   []string // recurve's own folders, which no job may see

	// Progress, if set, is told what a measurement is doing. It is called from many goroutines.
	Progress func(step string, done, total int)
	// Spare, if set, replaces the measurement of the share of the cores that other programs leave free.
	Spare func() float64
}

// A Lab owns one checkout.
type Lab struct {
	Config
	Cache cache.Dir // shared with other processes

	checkout *world.Checkout
	cores    *semaphore.Weighted

	mu      sync.RWMutex // jobs read-lock it; changing the checkout takes the write lock
	current *Bench
	lent    map[string]string // what the checkout has borrowed
	state   string            // changes whenever the checkout is furnished

	workers tally
}

// New takes a checkout with the given name. Close frees it.
func New(config Config, name string) (*Lab, error) {
	checkout, err := config.Repo.Checkout(name)
	if err != nil {
		return nil, err
	}
	if config.Progress == nil {
		config.Progress = func(string, int, int) {}
	}
	return &Lab{
		Config: config, Cache: cache.Dir(filepath.Join(config.Repo.Cache, "results")),
		checkout: checkout, cores: semaphore.NewWeighted(int64(halves())),
	}, nil
}

// Close frees the checkout.
func (l *Lab) Close() error { return l.checkout.Close() }

// Scratch is the path of a folder that only this lab uses.
func (l *Lab) Scratch(name string) string { return filepath.Join(l.checkout.Slot, name) }

// Width is how many jobs to have under way: one more than can run, so that no core waits while a result is read.
func (l *Lab) Width() int {
	if fleet, ok := l.Runner.(job.Fleet); ok {
		return max(fleet.Width(), halves()+1)
	}
	return halves() + 1
}

// halves counts half cores. A brief job takes one, since it mostly waits for its sandbox; any other takes two.
func halves() int { return 2 * runtime.GOMAXPROCS(0) }

// Root is where jobs see the tree.
func (l *Lab) Root() string {
	return job.Tree{Dir: l.checkout.Dir, At: l.Repo.Root}.Root(l.Runner)
}

// A workshop is the runner that [Bench.Work] lends. What its jobs write lasts.
type workshop struct{ bench *Bench }

func (w workshop) Isolates() bool { return w.bench.Runner.Isolates() }

func (w workshop) Name() string { return w.bench.Runner.Name() }

func (w workshop) Run(ctx context.Context, j job.Job) (job.Result, error) {
	j.Tree.Keep, j.Env = true, slices.Concat(j.Env, pairs(w.bench.Settings.Env))
	return w.bench.Runner.Run(ctx, w.bench.place(j))
}
