package world

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A Change is one path that differs between two trees.
type Change struct {
	Path     string
	Old, New File
	Target   string // where New points, if it is a link
}

// Diff lists the paths that differ.
func (r *Repo) Diff(ctx context.Context, from, to Tree) ([]Change, error) {
	changes, err := r.diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	targets, err := r.Read(ctx, lo.FilterMap(changes, func(c Change, _ int) (File, bool) { return c.New, c.New.IsLink() })...)
	for i := range changes {
		changes[i].Target = string(targets[changes[i].Path])
	}
	return changes, err
}

func (r *Repo) diff(ctx context.Context, from, to Tree) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	// With no index to read, git's time follows the difference and not the tree.
	g := r.private().With("GIT_INDEX_FILE=" + filepath.Join(r.Cache, "no-index"))
	records, err := g.Records(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", string(from), string(to))
	if err != nil {
		return nil, err
	}
	var changes []Change
	for pair := range slices.Chunk(records, 2) {
		info, path := strings.Fields(pair[0][1:]), pair[1]
		side := func(mode, id string) File {
			if mode == "000000" {
				return File{Path: path}
			}
			return File{path, mode, id}
		}
		changes = append(changes, Change{Path: path, Old: side(info[0], info[2]), New: side(info[1], info[3])})
	}
	return changes, nil
}

// Patch returns the difference between two trees as `git apply` reads it.
func (r *Repo) Patch(ctx context.Context, from, to Tree) ([]byte, error) {
	return r.private().Pipe(ctx, nil, "diff-tree", "-r", "--patch", "--binary", "--no-ext-diff", "--no-textconv", string(from), string(to))
}
