package world

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// Staged returns the commit that git is about to make. In a hook, index is GIT_INDEX_FILE,
// which for `git commit --all` or with paths is not the usual one. Submodules stay links.
func (r *Repo) Staged(ctx context.Context, index string) (Tree, []Commit, error) {
	if index = lo.CoalesceOrEmpty(index, filepath.Join(r.GitDir, "index")); !filepath.IsAbs(index) {
		index = filepath.Join(r.Root, index)
	}
	merging, err := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	tree, err := r.withIndex(func(g git.Caller, own string) (Tree, error) {
		if err := copyFile(index, own); err != nil {
			return "", err
		}
		return writeTree(ctx, g)
	})
	return tree, append([]Commit{r.Head}, git.IDs[Commit](string(merging))...), err
}
