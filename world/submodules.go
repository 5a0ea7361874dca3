package world

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/samber/lo"
)

// TreeOf returns the tree of a commit.
func (r *Repo) TreeOf(ctx context.Context, commit Commit) (Tree, error) {
	tree, err := r.RawTree(ctx, commit)
	if err != nil {
		return "", err
	}
	return r.flatten(ctx, tree, func(sub *Repo, at Commit) (Tree, error) { return sub.TreeOf(ctx, at) })
}

// RawTree is the tree as git has it, with a link for each submodule.
func (r *Repo) RawTree(ctx context.Context, commit Commit) (Tree, error) {
	id, err := r.private().Line(ctx, nil, "rev-parse", "--verify", string(commit)+"^{tree}")
	return Tree(id), err
}

// Submodules lists the submodules of a commit.
func (r *Repo) Submodules(ctx context.Context, commit Commit) ([]File, error) {
	if links, ok := r.submodules.Load(commit); ok {
		return links.([]File), nil
	}
	tree, err := r.RawTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.links(ctx, tree)
}

func (r *Repo) links(ctx context.Context, tree Tree) ([]File, error) {
	files, err := r.List(ctx, tree)
	return lo.Filter(files, func(f File, _ int) bool { return f.IsSubmodule() }), err
}

// flatten puts each submodule's files in place of its link, so that nothing
// else needs to know about submodules. One that the user has not checked out is left out.
func (r *Repo) flatten(ctx context.Context, tree Tree, content func(sub *Repo, at Commit) (Tree, error)) (Tree, error) {
	links, err := r.links(ctx, tree)
	if err != nil {
		return "", err
	}
	for i, link := range links {
		links[i] = File{Path: link.Path}
		dir := filepath.Join(r.Root, link.Path)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		sub, err := discover(ctx, dir)
		if err != nil {
			return "", fmt.Errorf("submodule %s: %w", link.Path, err)
		}
		sub.Cache, sub.store = r.Cache, r.store
		r.store.borrow(sub.objects())
		files, err := content(sub, Commit(link.ID))
		if err != nil {
			return "", fmt.Errorf("submodule %s: %w; run `git submodule update --init --recursive`", link.Path, err)
		}
		links[i] = File{link.Path, modeTree, string(files)}
	}
	return r.Put(ctx, tree, links...)
}

// IsSubmodule reports whether the entry is git's link to a submodule, which has no content.
func (f File) IsSubmodule() bool { return f.Mode == modeSubmodule }
