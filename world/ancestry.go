package world

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/samber/lo"
)

// Descends reports whether a commit is tip, or in its history.
func (r *Repo) Descends(ctx context.Context, tip, commit Commit) bool {
	return r.private().run(ctx, "merge-base", "--is-ancestor", "--end-of-options", string(commit), string(tip)) == nil
}

// Holds reports whether a commit is HEAD, or in its history.
func (r *Repo) Holds(ctx context.Context, commit Commit) bool {
	return commit == r.Head || r.Descends(ctx, r.Head, commit)
}

// Contains reports whether commit is tip or one of its ancestors. It fails if the repository lacks either.
func (r *Repo) Contains(ctx context.Context, tip, commit Commit) (bool, error) {
	err := r.user.run(ctx, "merge-base", "--is-ancestor", string(commit), string(tip))
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase finds where HEAD left the history of other.
func (r *Repo) MergeBase(ctx context.Context, other Commit) (Commit, error) {
	id, err := r.user.line(ctx, nil, "merge-base", string(r.Head), string(other))
	if saidNo(err) {
		err = fmt.Errorf("HEAD and %s share no history here; in a shallow clone, run `git fetch --unshallow`", other.Short())
	}
	return Commit(id), err
}

// Latest returns those of the commits that are in tip's history, less those that others of them follow.
// It looks no further back than since.
func (r *Repo) Latest(ctx context.Context, tip, since Commit, among []Commit) ([]Commit, error) {
	out, err := r.user.line(ctx, nil, "rev-list", "--ignore-missing", string(tip), "--not", string(since)+"^@")
	if err != nil {
		return nil, err
	}
	return r.independent(ctx, lo.Intersect(commits(out), among))
}

// Shallow reports whether the clone lacks its older history.
func (r *Repo) Shallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// independent leaves out the commits that are in the history of others.
func (r *Repo) independent(ctx context.Context, all []Commit) ([]Commit, error) {
	if len(all) < 2 {
		return all, nil
	}
	out, err := r.mergeBase(ctx, all, "--independent")
	return commits(out), err
}

func (r *Repo) mergeBase(ctx context.Context, of []Commit, flags ...string) (string, error) {
	return r.private().line(ctx, nil, append(append([]string{"merge-base"}, flags...), lo.Map(of, func(c Commit, _ int) string { return string(c) })...)...)
}
