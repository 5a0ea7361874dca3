package lab

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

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
