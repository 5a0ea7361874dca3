package pin

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

// A base is made of tips, which are joined.
type base struct {
	tips   []*tip
	anchor *tip // the pin or the mark that it started from, which no reset takes away
	away   bool // a switch led here, rather than the work
	free   bool // the work here is done, so the base is HEAD
}

// A tip is a commit that is not the work.
type tip struct {
	commit   world.Commit
	approved []world.File          // it gains these
	less     map[world.Commit]base // it loses the work that it is built on, as when that was pushed and has been pulled again
	nth      int                   // of a pin and its marks, from 1

	built world.Commit
}

// Base is where the work at HEAD started. If no one commit is that, it is made in recurve's own store.
func (t *Trail) Base(ctx context.Context) (world.Commit, error) { return t.join(ctx, t.now) }

func (t *Trail) join(ctx context.Context, b base) (_ world.Commit, err error) {
	for _, tip := range b.tips {
		if tip.built == "" {
			if tip.built, err = t.build(ctx, tip); err != nil {
				return "", err
			}
		}
	}
	return t.repo.Join(ctx, lo.Map(b.tips, func(tip *tip, _ int) world.Commit { return tip.built })...)
}

func (t *Trail) build(ctx context.Context, tip *tip) (world.Commit, error) {
	if len(tip.approved) > 0 {
		return t.withApproved(ctx, tip)
	}
	commit := tip.commit
	for _, work := range slices.Sorted(maps.Keys(tip.less)) {
		before, err := t.join(ctx, tip.less[work])
		if err == nil && before != work {
			commit, err = t.repo.Replay(ctx, commit, world.Tree(work), world.Tree(before))
		}
		if err != nil {
			return "", err
		}
	}
	return commit, nil
}

// withApproved prefers the commit that has added the approved files, and nothing else.
func (t *Trail) withApproved(ctx context.Context, tip *tip) (world.Commit, error) {
	made, err := Add(ctx, t.repo, tip.commit, tip.approved)
	for _, m := range t.moves {
		if err == nil && slices.Equal(m.Parents, []world.Commit{tip.commit}) {
			if differ, err := t.repo.Diff(ctx, world.Tree(made), world.Tree(m.To)); err != nil || len(differ) == 0 {
				return m.To, err
			}
		}
	}
	return made, err
}

// Add returns a commit with approved files in place. Until they are committed, only the cache and the work tree hold them.
func Add(ctx context.Context, repo *world.Repo, commit world.Commit, approved []world.File) (world.Commit, error) {
	if len(approved) == 0 {
		return commit, nil
	}
	if _, err := repo.Read(ctx, lo.Filter(approved, func(f world.File, _ int) bool { return f.Exists() })...); err != nil {
		return "", fmt.Errorf("a file that was approved and never committed is gone (%w); the owner runs `recurve approve` again", err)
	}
	return repo.After(ctx, commit, func(world.Files) []world.File { return approved })
}
