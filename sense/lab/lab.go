// Package lab makes a tree ready for jobs: a checkout, the folders that it
// borrows, a known environment, and a share of the cores. Test runners, shell
// checks and agents all work through it.
package lab

import (
	"context"
	"crypto/rand"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/samber/lo"
	"golang.org/x/sync/semaphore"

	"github.com/recurve-go/recurve/claims"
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

// A Bench is one tree in a lab. The checkout is touched only when a job runs.
type Bench struct {
	*Lab
	Tree     world.Tree
	Head     world.Commit // what the checkout's own repository says HEAD is
	Files    world.Files
	Links    world.Links
	Settings claims.Settings
	Tools    Tools

	// Seen lists the files as a program finds them, through links. None leads into the contract, which may be sealed.
	Seen func() world.Files
	// Setting identifies all that is outside the tree and can change a result.
	Setting string
	// Carried identifies every carried file. Of a node_modules, Setting has only the packages, which is enough for a check that says what it read there.
	Carried func() string
	// Content identifies the setting and the whole tree, but for the ledger.
	Content func() string

	// IsSpecimen spots the files that are wrong on purpose, and so say nothing of the project.
	IsSpecimen func(name string) bool
	// Renew asks that `setup` run again, whatever the lock files say.
	Renew bool
	// Unsealed is set for the tree in which sealed files are in place. Nothing that is built from it is kept where an agent can read.
	Unsealed bool
	// Strict makes an outage of the fleet an error. Otherwise it is the result of each job that it stops.
	Strict bool

	borrowed map[string]string
	trips    trips
}

// Bench describes a tree. It starts no job.
func (l *Lab) Bench(ctx context.Context, tree world.Tree, head world.Commit, settings claims.Settings, tools Tools) (*Bench, error) {
	files, err := l.Repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	b := &Bench{Lab: l, Tree: tree, Head: head, Files: files, Settings: settings, Tools: tools, IsSpecimen: func(string) bool { return false }}
	if b.Links, err = l.Repo.Links(ctx, files); err != nil {
		return nil, err
	}
	b.Seen = sync.OnceValue(func() world.Files { return b.Links.Through(files, claims.InContract) })
	b.Setting = b.settingKey()
	b.Carried = sync.OnceValue(b.carriedKey)
	b.Content = sync.OnceValue(func() string {
		return cache.Key(b.Setting, Key(files, func(name string) bool { return name != claims.LedgerFile }))
	})
	return b, nil
}

// Everything identifies all that a job can see of the project.
func (b *Bench) Everything() string { return cache.Key(b.Content(), b.Carried(), string(b.Head)) }

// Key identifies the files that keep accepts; nil accepts all.
func Key(files world.Files, keep func(name string) bool) string {
	h := cache.NewHasher()
	for _, file := range files {
		if keep == nil || keep(file.Path) {
			h.Add(file.Path, file.Mode, file.ID)
		}
	}
	return h.Key()
}

// Run runs a job in the tree, when a core is free. The job's Env adds to the checks' environment.
func (b *Bench) Run(ctx context.Context, j job.Job) (job.Result, error) {
	if _, ok := b.Runner.(job.Fleet); ok && j.Leaves() && !routeOf(ctx).here {
		return b.send(ctx, j)
	}
	j.Travel = job.Stays
	share := lo.Ternary[int64](j.Brief, 1, 2)
	if err := b.cores.Acquire(ctx, share); err != nil {
		return job.Result{}, err
	}
	defer b.cores.Release(share)
	return b.run(ctx, j)
}

func (b *Bench) run(ctx context.Context, j job.Job) (job.Result, error) {
	for b.mu.RLock(); b.current != b; b.mu.RLock() {
		b.mu.RUnlock()
		if err := b.takeOver(ctx); err != nil {
			return job.Result{}, err
		}
	}
	defer b.mu.RUnlock()
	j.Env = slices.Concat(b.environment(j.Network), j.Env)
	result, err := b.Runner.Run(ctx, b.place(j))
	if err == nil && j.Tree.Audit && !b.Runner.Isolates() {
		result.Changed, err = b.checkout.Altered(ctx)
	}
	return result, err
}

// A Product is what a checkout holds after work.
type Product struct {
	Tree    world.Tree
	Ignored []string // new files that are not in it, because git ignores them
}

// Work lets use change the tree, through jobs that bring their whole
// environment, and returns what the checkout holds afterwards. It does so even if ctx has ended.
func (b *Bench) Work(ctx context.Context, use func(job.Runner)) (Product, error) {
	if err := b.takeOver(ctx); err != nil {
		return Product{}, err
	}
	use(workshop{b})
	return b.product(context.WithoutCancel(ctx))
}

func (b *Bench) product(ctx context.Context) (Product, error) {
	b.current = nil
	tree, err := b.checkout.Capture(ctx, slices.Collect(maps.Keys(b.borrowed)))
	if err != nil {
		return Product{}, err
	}
	tree, err = b.Repo.Put(ctx, tree, b.Files.Under(claims.SealedDir)...)
	return Product{tree, b.checkout.Ignored}, err
}

type workshop struct{ bench *Bench }

func (w workshop) Isolates() bool { return w.bench.Runner.Isolates() }

func (w workshop) Name() string { return w.bench.Runner.Name() }

func (w workshop) Run(ctx context.Context, j job.Job) (job.Result, error) {
	j.Tree.Keep, j.Env = true, slices.Concat(j.Env, pairs(w.bench.Settings.Env))
	return w.bench.Runner.Run(ctx, w.bench.place(j))
}

// Settle undoes what earlier jobs wrote, where no sandbox has. It waits for running jobs.
func (b *Bench) Settle() {
	if !b.Runner.Isolates() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.current = nil
	}
}

func (b *Bench) takeOver(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == b {
		return nil
	}
	b.current = nil
	if err := b.furnish(ctx); err != nil {
		return err
	}
	b.current, b.state = b, rand.Text()
	return nil
}

// place puts a job in the checkout.
func (b *Bench) place(j job.Job) job.Job {
	j.Tree.Dir, j.Tree.At = b.checkout.Dir, b.Repo.Root
	j.Tree.Hide = slices.Concat(b.Hide, b.Repo.Private(), []string{b.Repo.Cache})
	j.Kit.State, j.Kit.Steady = b.state, []string{b.Repo.History()}
	j.Tree.Borrow = maps.Clone(b.borrowed)
	maps.DeleteFunc(j.Tree.Borrow, func(_, source string) bool { return source == copied })
	if j.Read = slices.Concat(j.Read, b.Tools.Read); !b.hasSealed() {
		j.Read = append(j.Read, b.Repo.History())
	}
	if b.Unsealed {
		j.Write = lo.Without(j.Write, b.Tools.Caches...)
	}
	for _, dir := range b.Tools.Caches {
		if !slices.Contains(j.Write, dir) {
			j.Scratch = append(slices.Clip(j.Scratch), dir)
		}
	}
	return j
}
