package lab

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
)

// WithoutBatteries returns the tree that checks run in. A decoy is wrong on
// purpose, so a check that reads every file, such as a linter, must not find it.
func WithoutBatteries(ctx context.Context, repo *world.Repo, tree world.Tree) (world.Tree, error) {
	files, err := repo.List(ctx, tree)
	if err != nil {
		return "", err
	}
	return repo.Put(ctx, tree, batteries(files)...)
}

// batteries lists the folders of falsifiers, as entries that remove them.
func batteries(files world.Files) []world.File {
	return lo.Compact(lo.UniqMap(files.Under(claims.Dir), func(f world.File, _ int) world.File { return world.File{Path: claims.BatteryOf(f.Path)} }))
}

// shownHead keeps a job's git from missing the batteries that its tree is without.
func (b *Bench) shownHead(ctx context.Context) (world.Commit, error) {
	if len(batteries(b.Files)) > 0 {
		return b.Head, nil
	}
	return b.Repo.After(ctx, b.Head, batteries)
}
