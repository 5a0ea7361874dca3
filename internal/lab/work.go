package lab

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Work lets use change the tree, through jobs that bring their whole
// environment, and returns what the checkout holds afterwards. It does so even if ctx has ended.
func (b *Bench) Work(ctx context.Context, use func(job.Runner)) (world.Product, error) {
	if err := b.takeOver(ctx); err != nil {
		return world.Product{}, err
	}
	use(workshop{b})
	return b.product(context.WithoutCancel(ctx))
}

func (b *Bench) product(ctx context.Context) (world.Product, error) {
	b.current = nil
	tree, err := b.checkout.Capture(ctx, slices.Collect(maps.Keys(b.borrowed)))
	if err != nil {
		return world.Product{}, err
	}
	tree, err = b.Repo.Put(ctx, tree, b.Files.Under(claims.SealedDir)...)
	return world.Product{Tree: tree, Ignored: b.checkout.Ignored}, err
}

// Generate runs a check whose writes are kept, and returns what it leaves. No other job may be under way.
func (b *Bench) Generate(ctx context.Context, j job.Job) (result job.Result, left world.Product, err error) {
	j.Env = slices.Concat(b.environment(j.Network), j.Env)
	b.Settle()
	left, workErr := b.Work(ctx, func(checkout job.Runner) { result, err = checkout.Run(ctx, j) })
	return result, left, lo.CoalesceOrEmpty(err, workErr)
}

// Salvage returns what the checkout holds after a process died in [Bench.Work] on this tree.
func (b *Bench) Salvage(ctx context.Context) (world.Tree, error) {
	lent, err := b.Repo.Put(ctx, b.Tree, world.File{Path: claims.SealedDir})
	if err == nil {
		err = b.checkout.Assume(ctx, lent)
	}
	if err != nil {
		return "", err
	}
	b.borrowed = map[string]string{}
	for _, name := range slices.AppendSeq(slices.Clone(b.Settings.Carry), maps.Keys(b.Made())) {
		if name = path.Clean(name); !b.Files.Find(name).Exists() && len(b.Files.Under(name)) == 0 {
			b.borrowed[name] = copied
		}
	}
	product, err := b.product(ctx)
	return product.Tree, err
}
