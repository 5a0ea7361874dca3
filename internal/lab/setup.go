package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// A SetupError means that the contract's `setup` failed on a tree.
type SetupError struct{ Result job.Result }

// Error gives the ending and the shortened output.
func (e *SetupError) Error() string {
	return fmt.Sprintf("`setup` failed (%s); fix it, or the files that it reads:\n%s", e.Result.Ending(), text.Shorten(e.Result.Output, 2000))
}

var lockFiles = []string{
	"go.mod", "go.sum", "package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock",
	"pyproject.toml", "requirements.txt", "poetry.lock", "uv.lock", "Cargo.lock", "Gemfile.lock",
}

// IsLockFile reports whether a file chooses dependencies.
func IsLockFile(name string) bool { return slices.Contains(lockFiles, path.Base(name)) }

func (b *Bench) setupKey() string {
	if b.Settings.Setup == "" {
		return ""
	}
	return cache.Key(b.Settings.Setup, b.Root(), Key(b.Files, IsLockFile))
}

// Made says what `setup` has added to the tree, and where each path is kept.
func (b *Bench) Made() map[string]string {
	var made map[string]string
	if key := b.setupKey(); key == "" || !b.Cache.Get(key, &made) {
		return nil
	}
	return made
}

const setupLimit = 30 * time.Minute

// setup returns what the `setup` command adds to the tree, running it only for new lock files.
func (b *Bench) setup(ctx context.Context) (map[string]string, error) {
	made, key := map[string]string{}, b.setupKey()
	missing := func(name string) bool { _, err := os.Lstat(name); return err != nil }
	if key == "" || !b.Renew && b.Cache.Get(key, &made) && !slices.ContainsFunc(slices.Collect(maps.Values(made)), missing) {
		return made, nil
	}
	b.Renew = false
	b.Progress("running setup", 0, 0)
	b.checkout.Touched()
	if err := b.sync(ctx); err != nil {
		return nil, err
	}
	b.checkout.Touched()
	result, err := b.Runner.Run(ctx, b.place(job.Job{
		Tree: job.Tree{Keep: true}, Command: []string{"sh", "-c", b.Settings.Setup},
		Env: b.environment(true), Network: true, Limit: setupLimit,
	}))
	if err != nil {
		return nil, err
	}
	if !result.OK() {
		return nil, &SetupError{result}
	}
	names, err := b.checkout.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	made = map[string]string{}
	for _, name := range names {
		from := filepath.Join(b.checkout.Dir, name)
		if info, err := os.Lstat(from); err != nil || info.Mode()&os.ModeSymlink != 0 {
			continue // borrowing through a link could show a job what the sandbox hides
		}
		if strings.HasSuffix(name, "_test.go") {
			continue // only committed tests count
		}
		made[name] = filepath.Join(b.Repo.Cache, "setup", key, name)
		if err := errors.Join(system.RemoveAll(made[name]), os.MkdirAll(filepath.Dir(made[name]), 0o700), os.Rename(from, made[name])); err != nil {
			return nil, err
		}
	}
	b.Cache.Put(key, made)
	return made, nil
}
