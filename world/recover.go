package world

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/system"
)

// Assume tells a checkout which tree it was given before its holder died. The next Capture reads every file.
func (c *Checkout) Assume(ctx context.Context, tree Tree) error {
	files, err := c.repo.List(ctx, tree)
	if err == nil {
		c.kept, c.loaded = contents{tree, lo.SliceToMap(files, func(f File) (string, stamp) { return f.Path, stamp{} })}, true
	}
	return err
}

// ErrConflict means that a commit's changes do not fit another tree.
var ErrConflict = errors.New("the files that it changes have changed since")

// Changes returns the trees before and after the commit that rev names.
func (r *Repo) Changes(ctx context.Context, rev string) (before, after Tree, err error) {
	var trees [2]Tree
	for i, rev := range []string{rev + "^", rev} {
		commit, err := r.Resolve(ctx, rev)
		if err == nil {
			trees[i], err = r.TreeOf(ctx, commit)
		}
		if err != nil {
			return "", "", err
		}
	}
	return trees[0], trees[1], nil
}

// Pick returns onto with the changes of the commit that rev names.
func (r *Repo) Pick(ctx context.Context, rev string, onto Tree) (Tree, error) {
	before, after, err := r.Changes(ctx, rev)
	if err != nil || before == onto {
		return after, err
	}
	patch, err := r.Patch(ctx, before, after)
	if err != nil || len(patch) == 0 {
		return onto, err
	}
	tree, err := r.Apply(ctx, onto, patch)
	if failure, ok := errors.AsType[*GitError](err); ok && failure.Command == "apply" && !system.DiskFull(err) {
		err = ErrConflict
	}
	return tree, err
}
