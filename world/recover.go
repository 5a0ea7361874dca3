package world

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/samber/lo"
)

// Assume tells a checkout which tree it was given before its holder died. The next Capture reads every file.
func (c *Checkout) Assume(ctx context.Context, tree Tree) error {
	files, err := c.repo.List(ctx, tree)
	if err == nil {
		c.kept, c.loaded = contents{tree, lo.SliceToMap(files, func(f File) (string, stamp) { return f.Path, stamp{} })}, true
	}
	return err
}

// Full reports whether an error, git's or the system's, comes from a disk with no room.
func Full(err error) bool {
	// After a short write, or one of the index, git has words of its own.
	signs := []string{syscall.ENOSPC.Error(), syscall.EDQUOT.Error(), "out of diskspace", "unable to write index", "unable to write new index", "unable to write new_index"}
	return err != nil && lo.SomeBy(signs, func(sign string) bool { return strings.Contains(strings.ToLower(err.Error()), sign) })
}

// Unjam removes the lock files that a killed git has left on a ref, or on the refs below it.
func (r *Repo) Unjam(ref string) {
	const living = 2 * time.Second // no git holds one for longer
	name := filepath.Join(r.CommonDir, ref)
	locks := []string{name + ".lock"}
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".lock" {
			locks = append(locks, filepath.Join(name, entry.Name()))
		}
	}
	for _, lock := range locks {
		if info, err := os.Stat(lock); err == nil {
			time.Sleep(min(living, living-time.Since(info.ModTime())))
			_ = os.Remove(lock)
		}
	}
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
	if failure, ok := errors.AsType[*GitError](err); ok && failure.Command == "apply" && !Full(err) {
		err = ErrConflict
	}
	return tree, err
}
