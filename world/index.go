package world

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// withIndex lends an index of its own, which does not exist yet.
func (r *Repo) withIndex(use func(g git.Caller, index string) (Tree, error)) (Tree, error) {
	dir, err := os.MkdirTemp(r.Cache, "index-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index := filepath.Join(dir, "index")
	return use(r.private().With("GIT_INDEX_FILE="+index), index)
}

// fillIndex enters files that are already stored.
func fillIndex(ctx context.Context, g git.Caller, files []File) error {
	if len(files) == 0 {
		return nil
	}
	entries := lo.Map(files, func(f File, _ int) string { return f.Mode + " " + f.ID + "\t" + f.Path })
	_, err := g.Pipe(ctx, git.JoinRecords(entries), "update-index", "-z", "--index-info")
	return err
}

// copyFile keeps the modification time, by which git knows which entries of an index to distrust.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o644), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func writeTree(ctx context.Context, g git.Caller) (Tree, error) {
	id, err := g.Line(ctx, nil, "write-tree", "--missing-ok")
	return Tree(id), err
}
