package world

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// Write returns tree with these contents at these paths. A program stays executable.
func (r *Repo) Write(ctx context.Context, tree Tree, contents map[string][]byte) (Tree, error) {
	old, err := r.List(ctx, tree)
	if err != nil {
		return "", err
	}
	var files []File
	for path, content := range contents {
		id, err := r.private().Line(ctx, append([]byte{}, content...), "hash-object", "-w", "--stdin")
		if err != nil {
			return "", err
		}
		files = append(files, File{path, lo.Ternary(old.Find(path).Mode == modeProgram, modeProgram, modeFile), id})
	}
	return r.Put(ctx, tree, files...)
}

// Put returns tree with these files in place. One that does not exist removes its path.
func (r *Repo) Put(ctx context.Context, tree Tree, files ...File) (Tree, error) {
	if len(files) == 0 {
		return tree, nil
	}
	for _, file := range files {
		if file.Exists() && outside(file.Path) {
			return "", fmt.Errorf("cannot write %q: it is outside the repository's files", file.Path)
		}
	}
	id, _, err := r.graft(ctx, string(tree), files)
	return Tree(id), err
}

// graft rewrites only the folders on the way to the files, so its cost does not grow with the tree.
func (r *Repo) graft(ctx context.Context, tree string, files []File) (id string, empty bool, err error) {
	var old Files
	if tree != "" {
		if old, err = r.lsTree(ctx, tree); err != nil {
			return "", false, err
		}
	}
	entries := lo.KeyBy(old, func(f File) string { return f.Path })
	below := map[string][]File{}
	for _, file := range files {
		if dir, rest, deeper := strings.Cut(file.Path, "/"); deeper {
			below[dir] = append(below[dir], File{rest, file.Mode, file.ID})
		} else {
			entries[file.Path] = file
		}
	}
	for dir, files := range below {
		wasTree := entries[dir].Mode == modeTree
		id, empty, err := r.graft(ctx, lo.Ternary(wasTree, entries[dir].ID, ""), files)
		switch {
		case err != nil:
			return "", false, err
		case !empty:
			entries[dir] = File{dir, modeTree, id}
		case wasTree:
			delete(entries, dir)
		}
	}
	var records []string
	for _, entry := range entries {
		if entry.Exists() {
			kind := lo.ValueOr(map[string]string{modeTree: "tree", modeSubmodule: "commit"}, entry.Mode, "blob")
			records = append(records, fmt.Sprintf("%s %s %s\t%s", entry.Mode, kind, entry.ID, entry.Path))
		}
	}
	id, err = r.private().Line(ctx, git.JoinRecords(records), "mktree", "-z", "--missing")
	return id, len(records) == 0, err
}

// Apply returns tree with a patch applied.
func (r *Repo) Apply(ctx context.Context, tree Tree, patch []byte) (Tree, error) {
	return r.withIndex(func(g git.Caller, _ string) (Tree, error) {
		if err := g.Run(ctx, "read-tree", string(tree)); err != nil {
			return "", err
		}
		if _, err := g.Pipe(ctx, patch, "apply", "--cached", "--recount", "--ignore-whitespace"); err != nil {
			return "", err
		}
		return writeTree(ctx, g)
	})
}
