package world

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A Move is one entry of HEAD's reflog.
type Move struct {
	To      Commit
	Parents []Commit
	When    string
	Why     string // such as "commit: Fix it" or "pull: Fast-forward"
}

// Moves lists how HEAD came to be where it is, oldest first. It is empty where git keeps no reflog.
func (r *Repo) Moves(ctx context.Context) ([]Move, error) {
	if r.user.run(ctx, "reflog", "exists", "HEAD") != nil {
		return nil, ctx.Err()
	}
	records, err := r.user.records(ctx, nil, "log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix", "--format=%H %P%x00%gd%x00%gs", "HEAD", "--")
	var moves []Move
	for fields := range slices.Chunk(records, 3) {
		ids := commits(fields[0])
		moves = append(moves, Move{ids[0], ids[1:], fields[1], fields[2]})
	}
	slices.Reverse(moves)
	return moves, err
}

func commits(words string) []Commit {
	return lo.Map(strings.Fields(words), func(id string, _ int) Commit { return Commit(id) })
}

// Descends reports whether a commit is tip, or in its history.
func (r *Repo) Descends(ctx context.Context, tip, commit Commit) bool {
	return r.private().run(ctx, "merge-base", "--is-ancestor", "--end-of-options", string(commit), string(tip)) == nil
}

// Shallow reports whether the clone lacks its older history.
func (r *Repo) Shallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// Join returns a commit with the changes of all the tips: one of them if it holds the others, and
// otherwise a new one in recurve's own store. A file that several have changed is as HEAD has it.
func (r *Repo) Join(ctx context.Context, tips ...Commit) (Commit, error) {
	if tips = lo.Uniq(tips); len(tips) > 1 {
		out, err := r.user.line(ctx, nil, append([]string{"merge-base", "--independent"}, lo.Map(tips, func(c Commit, _ int) string { return string(c) })...)...)
		if err != nil {
			return "", err
		}
		tips = commits(out)
	}
	if len(tips) == 1 {
		return tips[0], nil
	}
	head, err := r.List(ctx, Tree(r.Head))
	if err != nil {
		return "", err
	}
	var theirs []Change
	for _, tip := range tips[1:] {
		fork, err := r.user.line(ctx, nil, "merge-base", string(tips[0]), string(tip))
		if err != nil {
			return "", err
		}
		changes, err := r.diff(ctx, Tree(fork), Tree(tip))
		if theirs = append(theirs, changes...); err != nil {
			return "", err
		}
	}
	return r.After(ctx, tips[0], func(ours Files) []File {
		return lo.MapToSlice(lo.GroupBy(theirs, func(c Change) string { return c.Path }), func(name string, changes []Change) File {
			file := lo.Ternary(len(changes) == 1 && ours.Find(name).ID == changes[0].Old.ID, changes[0].New, head.Find(name))
			return File{name, file.Mode, file.ID}
		})
	})
}
