package world

import (
	"cmp"
	"context"
	"fmt"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/system"
)

// Commit puts a commit of tree into the user's repository, with no hooks and
// no signing. Submodules stay as parent has them. No ref holds it yet.
func (r *Repo) Commit(ctx context.Context, parent Commit, tree Tree, message string) (Commit, error) {
	r.once.Do(func() { r.identity = r.user.Identity(ctx) })
	links, err := r.Submodules(ctx, parent)
	if err != nil {
		return "", err
	}
	if tree, err = r.Put(ctx, tree, links...); err != nil {
		return "", err
	}
	id, err := r.private().With(r.identity...).Line(ctx, []byte(message), "commit-tree", "--no-gpg-sign", "-p", string(parent), string(tree))
	if err != nil {
		return "", err
	}
	pack, err := r.private().Pipe(ctx, fmt.Appendf(nil, "%s\n^%s\n", id, parent),
		"pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--no-use-bitmap-index")
	if err != nil {
		return "", err
	}
	_, err = r.user.Pipe(ctx, pack, "unpack-objects", "-q")
	r.submodules.Store(Commit(id), links)
	return Commit(id), err
}

// HasRefs reports whether a ref has this name, or is below it.
func (r *Repo) HasRefs(ctx context.Context, name string) bool {
	found, _ := r.user.Line(ctx, nil, "for-each-ref", "--count=1", name)
	return found != ""
}

// SetRef moves a ref from old, which is empty for a new one. It never
// overwrites a ref that has moved, nor moves a branch under someone's feet.
func (r *Repo) SetRef(ctx context.Context, ref string, old, to Commit) error {
	if old != "" {
		where, err := r.user.Line(ctx, nil, "for-each-ref", "--format=%(worktreepath)", ref)
		if err != nil {
			return err
		}
		if where != "" {
			return fmt.Errorf("%s is checked out in %s, and moving it would change that work tree; run `git switch --detach` there", ref, where)
		}
	}
	return r.user.Run(ctx, "update-ref", "--no-deref", "-m", "recurve", ref, string(to), string(old))
}

// Create makes the files in dir a new repository with one commit, whatever the user's git settings are.
func Create(ctx context.Context, dir, message string) error {
	if err := cmp.Or(system.Check(), git.Check()); err != nil {
		return err
	}
	g := git.At(dir)
	g = g.With(g.Identity(ctx)...)
	for _, args := range [][]string{{"init", "--quiet", "--template=", "--initial-branch=main"}, {"add", "--all", "--force"}, {"commit", "--quiet", "--message", message}} {
		if err := g.Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
