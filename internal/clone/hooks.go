package clone

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/world"
)

// HooksDir is the folder that git takes hooks from, wherever core.hooksPath has put it.
func HooksDir(ctx context.Context, r *world.Repo) (string, error) {
	return user(r).Configured().Line(ctx, nil, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// Outgoing gives the parents of each commit that a push of tip would publish: those
// that no remote is known to have, nor the commit replaced. Only commits with the file count.
func Outgoing(ctx context.Context, r *world.Repo, tip, replaced world.Commit, file string) (map[world.Commit][]world.Commit, error) {
	out, err := user(r).Line(ctx, nil, slices.Concat([]string{"rev-list", "--parents", "--ignore-missing", string(tip), "--not", "--remotes"}, strings.Fields(string(replaced)))...)
	if err != nil || out == "" {
		return nil, err
	}
	lines := lo.Map(strings.Split(out, "\n"), func(line string, _ int) []world.Commit { return git.IDs[world.Commit](line) })
	asked := strings.Join(lo.Map(lines, func(ids []world.Commit, _ int) string { return string(ids[0]) + ":" + file + "\n" }), "")
	if out, err = user(r).Line(ctx, []byte(asked), "cat-file", "--batch-check=%(objecttype)"); err != nil {
		return nil, err
	}
	parents := map[world.Commit][]world.Commit{}
	for i, kind := range strings.Split(out, "\n") {
		if kind == "blob" {
			parents[lines[i][0]] = lines[i][1:]
		}
	}
	return parents, nil
}
