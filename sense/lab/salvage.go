package lab

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
)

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
