package world

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// HooksDir is the folder that git takes hooks from, wherever core.hooksPath has put it.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	g := r.user
	g.config = nil
	return g.line(ctx, nil, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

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
	tree, err := r.withIndex(func(g git, own string) (Tree, error) {
		if err := copyFile(index, own); err != nil {
			return "", err
		}
		return writeTree(ctx, g)
	})
	return tree, append([]Commit{r.Head}, commits(string(merging))...), err
}

// Outgoing gives the parents of each commit that a push of tip would publish: those
// that no remote is known to have, nor the commit replaced. Only commits with the file count.
func (r *Repo) Outgoing(ctx context.Context, tip, replaced Commit, file string) (map[Commit][]Commit, error) {
	out, err := r.user.line(ctx, nil, slices.Concat([]string{"rev-list", "--parents", "--ignore-missing", string(tip), "--not", "--remotes"}, strings.Fields(string(replaced)))...)
	if err != nil || out == "" {
		return nil, err
	}
	lines := lo.Map(strings.Split(out, "\n"), func(line string, _ int) []Commit { return commits(line) })
	asked := strings.Join(lo.Map(lines, func(ids []Commit, _ int) string { return string(ids[0]) + ":" + file + "\n" }), "")
	if out, err = r.user.line(ctx, []byte(asked), "cat-file", "--batch-check=%(objecttype)"); err != nil {
		return nil, err
	}
	parents := map[Commit][]Commit{}
	for i, kind := range strings.Split(out, "\n") {
		if kind == "blob" {
			parents[lines[i][0]] = lines[i][1:]
		}
	}
	return parents, nil
}
