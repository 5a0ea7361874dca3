// Package clone is what the commands need of the user's own repository, beyond its trees: its history and reflog,
// its hooks and remotes, and the lock of a run.
package clone

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/world"
)

func user(r *world.Repo) git.Caller { return git.In(r.Root, r.GitDir) }

// HasFolder reports whether the user's work tree has the folder. No tree shows an empty one.
func HasFolder(r *world.Repo, name string) bool {
	info, err := os.Stat(filepath.Join(r.Root, name))
	return err == nil && info.IsDir()
}

// CommitPaths commits the user's own files at paths, as `git commit` would,
// with the user's hooks and signing. It is the one call that moves HEAD.
func CommitPaths(ctx context.Context, r *world.Repo, paths []string, message string) (world.Commit, error) {
	g := git.AsUser(r.Root).With("GIT_LITERAL_PATHSPECS=1")
	g = g.With(g.Identity(ctx)...)
	from := []string{"--pathspec-from-file=-", "--pathspec-file-nul"}
	if err := g.UpdateIndex(ctx, paths, "--add", "--remove"); err != nil {
		return "", err
	}
	if _, err := g.Pipe(ctx, git.JoinRecords(paths), slices.Concat([]string{"commit", "--quiet", "--only", "--message", message}, from)...); err != nil {
		return "", err
	}
	return r.Resolve(ctx, "HEAD")
}
