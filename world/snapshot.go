package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/internal/git"
)

// Snapshot returns the user's work tree as it is: tracked files, and untracked
// ones that are not ignored. Files outside a sparse checkout are as the index has them.
func (r *Repo) Snapshot(ctx context.Context) (Tree, error) {
	tree, err := r.withIndex(func(g git.Caller, index string) (Tree, error) {
		// The user's index knows which files are unchanged, so only the others are read.
		err := copyFile(filepath.Join(r.GitDir, "index"), index)
		if errors.Is(err, fs.ErrNotExist) {
			err = g.Run(ctx, "read-tree", string(r.Head))
		}
		if err != nil {
			return "", err
		}
		if err := r.unhide(ctx, g); err != nil {
			return "", err
		}
		found, err := scan(ctx, g)
		if err != nil {
			return "", err
		}
		cache, _ := filepath.Rel(r.Root, filepath.Dir(r.Cache))
		found.untracked = slices.DeleteFunc(found.untracked, func(name string) bool {
			return isNestedRepo(name) || strings.HasPrefix(name, filepath.ToSlash(cache)+"/")
		})
		return found.stage(ctx, g)
	})
	if err != nil {
		return "", fmt.Errorf("cannot read the work tree: %w", err)
	}
	return r.flatten(ctx, tree, func(sub *Repo, _ Commit) (Tree, error) { return sub.Snapshot(ctx) })
}

// unhide clears the marks that tell git not to look at a file.
func (r *Repo) unhide(ctx context.Context, g git.Caller) error {
	records, err := g.Records(ctx, nil, "ls-files", "-z", "-v")
	if err != nil {
		return err
	}
	var assumed, skipped []string
	for _, record := range records {
		tag, name := record[0], record[2:]
		if tag == 'h' || tag == 's' {
			assumed = append(assumed, name)
		}
		if tag == 'S' || tag == 's' {
			if _, err := os.Lstat(filepath.Join(r.Root, name)); err == nil {
				skipped = append(skipped, name)
			}
		}
	}
	return errors.Join(g.UpdateIndex(ctx, assumed, "--no-assume-unchanged"), g.UpdateIndex(ctx, skipped, "--no-skip-worktree"))
}

// A drift is how a folder differs from its index.
type drift struct{ changed, deleted, untracked []string }

func scan(ctx context.Context, g git.Caller) (drift, error) {
	var d drift
	var group errgroup.Group
	group.Go(func() (err error) {
		d.untracked, err = g.Records(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	group.Go(func() error {
		records, err := g.Records(ctx, nil, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules")
		for pair := range slices.Chunk(records, 2) {
			if pair[0] == "D" {
				d.deleted = append(d.deleted, pair[1])
			} else {
				d.changed = append(d.changed, pair[1])
			}
		}
		return err
	})
	err := group.Wait()
	return d, err
}

// isNestedRepo recognises the one kind of folder that git lists as an untracked file.
func isNestedRepo(name string) bool { return strings.HasSuffix(name, "/") }

func (d drift) stage(ctx context.Context, g git.Caller) (Tree, error) {
	if err := g.UpdateIndex(ctx, d.deleted, "--force-remove"); err != nil {
		return "", err
	}
	if err := g.UpdateIndex(ctx, slices.Concat(d.changed, d.untracked), "--add", "--remove", "--replace"); err != nil {
		return "", err
	}
	return writeTree(ctx, g)
}
