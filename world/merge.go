package world

import (
	"context"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// Join returns a commit with the changes of all the tips: one of them if it holds
// the others, and otherwise a new one in recurve's own store. In a conflict the later tip wins.
func (r *Repo) Join(ctx context.Context, tips ...Commit) (Commit, error) {
	tips = lo.Uniq(tips)
	last, err := git.Independent(ctx, r.private(), tips)
	if err != nil {
		return "", err
	}
	tips = lo.Filter(tips, func(c Commit, _ int) bool { return lo.Contains(last, c) })
	joined := tips[0]
	for i, tip := range tips[1:] {
		fork, err := git.MergeBase(ctx, r.private(), append([]Commit{tip}, tips[:i+1]...))
		if git.SaidNo(err) { // the histories have nothing in common
			fork, err = r.private().Line(ctx, []byte{}, "mktree")
		}
		if err == nil {
			joined, err = r.Replay(ctx, joined, Tree(fork), Tree(tip))
		}
		if err != nil {
			return "", err
		}
	}
	return joined, nil
}

// Replay returns a commit in recurve's own store that adds to onto the change between two trees. In a conflict that change wins.
func (r *Repo) Replay(ctx context.Context, onto Commit, from, to Tree) (Commit, error) {
	changes, err := r.diff(ctx, from, to)
	if err != nil {
		return "", err
	}
	ours, err := r.List(ctx, Tree(onto))
	if err != nil {
		return "", err
	}
	files := make([]File, len(changes))
	for i, c := range changes {
		files[i] = File{c.Path, c.New.Mode, c.New.ID}
		sides := []File{ours.Find(c.Path), c.Old, c.New}
		if len(lo.UniqBy(sides, func(f File) string { return f.ID })) == len(sides) &&
			lo.EveryBy(sides, func(f File) bool { return f.Exists() && !f.IsLink() && !f.IsSubmodule() }) {
			if files[i].ID, err = r.mergeFile(ctx, sides); err != nil {
				return "", err
			}
		}
	}
	return r.After(ctx, onto, func(Files) []File { return files })
}

// mergeFile takes our version, the common one and theirs.
func (r *Repo) mergeFile(ctx context.Context, sides []File) (id string, err error) {
	dir, err := os.MkdirTemp(r.Cache, "merge-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args := []string{"merge-file", "--stdout", "--theirs"}
	for _, side := range sides {
		content, err := r.Read(ctx, side)
		if args = append(args, filepath.Join(dir, side.ID)); err == nil {
			err = os.WriteFile(args[len(args)-1], content[side.Path], 0o600)
		}
		if err != nil {
			return "", err
		}
	}
	merged, err := r.private().Pipe(ctx, nil, args...)
	if err != nil { // git merges only text
		return sides[2].ID, ctx.Err()
	}
	return r.private().Line(ctx, append([]byte{}, merged...), "hash-object", "-w", "--no-filters", "--stdin")
}

// Contains reports whether commit is tip or one of its ancestors. It fails if the repository lacks either.
func (r *Repo) Contains(ctx context.Context, tip, commit Commit) (bool, error) {
	err := r.private().Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", string(commit), string(tip))
	if git.SaidNo(err) {
		return false, nil
	}
	return err == nil, err
}
