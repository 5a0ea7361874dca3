package world

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
)

// withIndex lends an index of its own, which does not exist yet.
func (r *Repo) withIndex(use func(g git, index string) (Tree, error)) (Tree, error) {
	dir, err := os.MkdirTemp(r.Cache, "index-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index := filepath.Join(dir, "index")
	return use(r.private().with("GIT_INDEX_FILE="+index), index)
}

// fillIndex enters files that are already stored.
func fillIndex(ctx context.Context, g git, files []File) error {
	if len(files) == 0 {
		return nil
	}
	entries := lo.Map(files, func(f File, _ int) string { return f.Mode + " " + f.ID + "\t" + f.Path })
	_, err := g.pipe(ctx, joinRecords(entries), "update-index", "-z", "--index-info")
	return err
}

func updateIndex(ctx context.Context, g git, names []string, flags ...string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := g.pipe(ctx, joinRecords(names), slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})...)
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

func writeTree(ctx context.Context, g git) (Tree, error) {
	id, err := g.line(ctx, nil, "write-tree", "--missing-ok")
	return Tree(id), err
}
