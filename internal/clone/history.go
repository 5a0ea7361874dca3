package clone

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/world"
)

// Descends is [world.Repo.Contains] for a caller to whom a commit that is gone is in no history.
func Descends(ctx context.Context, r *world.Repo, tip, commit world.Commit) bool {
	contains, _ := r.Contains(ctx, tip, commit)
	return contains
}

// Holds reports whether a commit is HEAD, or in its history.
func Holds(ctx context.Context, r *world.Repo, commit world.Commit) bool {
	return commit == r.Head || Descends(ctx, r, r.Head, commit)
}

// MergeBase finds where HEAD left the history of other.
func MergeBase(ctx context.Context, r *world.Repo, other world.Commit) (world.Commit, error) {
	id, err := user(r).Line(ctx, nil, "merge-base", string(r.Head), string(other))
	if git.SaidNo(err) {
		err = fmt.Errorf("HEAD and %s share no history here; in a shallow clone, run `git fetch --unshallow`", other.Short())
	}
	return world.Commit(id), err
}

// Latest returns those of the commits that are in tip's history, less those that others of them follow.
// It looks no further back than since.
func Latest(ctx context.Context, r *world.Repo, tip, since world.Commit, among []world.Commit) ([]world.Commit, error) {
	out, err := user(r).Line(ctx, nil, "rev-list", "--ignore-missing", string(tip), "--not", string(since)+"^@")
	if err != nil {
		return nil, err
	}
	return git.Independent(ctx, user(r), lo.Intersect(git.IDs[world.Commit](out), among))
}

// Shallow reports whether the clone lacks its older history.
func Shallow(r *world.Repo) bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// RecentChanges counts, for each file, how many of the last n commits changed it.
func RecentChanges(ctx context.Context, r *world.Repo, n int) (map[string]int, error) {
	names, err := user(r).Records(ctx, nil, "log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature",
		"--min-parents=1", "--max-count="+fmt.Sprint(n), string(r.Head), "--")
	return lo.CountValues(names), err
}
