// Package fromgit reads what git holds into the plain data of packages claims and fidelity.
package fromgit

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/world"
)

// Contract reads a tree's .recurve folder, and those that its suites name.
func Contract(ctx context.Context, repo *world.Repo, tree world.Tree) (claims.Files, error) {
	all, err := repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	files, err := Files(ctx, repo, all.Under(claims.Dir))
	if err != nil {
		return nil, err
	}
	beyond, err := Files(ctx, repo, lo.FlatMap(claims.Folders(files), func(dir string, _ int) []world.File { return all.Under(dir) }))
	return lo.Assign(files, beyond), err
}

// Files reads files that are to be part of a contract.
func Files(ctx context.Context, repo *world.Repo, files world.Files) (claims.Files, error) {
	if link, ok := lo.Find(files, world.File.IsLink); ok {
		return nil, &claims.Error{File: link.Path, Problem: "a link in the contract leads to bytes that nobody approved", Fix: "replace it with the file itself"}
	}
	return repo.Read(ctx, files...)
}

// maxChange bounds the bytes of the files that one candidate changes.
const maxChange = 256 << 20

// Revisions reads both sides of each change, for the scan.
func Revisions(ctx context.Context, repo *world.Repo, changes []world.Change) (map[string]fidelity.Revision, error) {
	side := func(pick func(world.Change) world.File) (map[string][]byte, error) {
		return repo.ReadAtMost(ctx, maxChange, lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return pick(c), pick(c).Exists() })...)
	}
	before, err := side(func(c world.Change) world.File { return c.Old })
	if err != nil {
		return nil, err
	}
	after, err := side(func(c world.Change) world.File { return c.New })
	return lo.SliceToMap(changes, func(c world.Change) (string, fidelity.Revision) {
		return c.Path, fidelity.Revision{Path: c.Path, Old: before[c.Path], New: after[c.Path], Link: c.New.IsLink()}
	}), err
}
