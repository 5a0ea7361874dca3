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

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// copied stands for the source of a borrowed path that needs no mount.
const copied = ""

// furnish makes the checkout hold the tree, with what `carry` and `setup` add to it.
func (b *Bench) furnish(ctx context.Context) error {
	b.borrowed = map[string]string{}
	sources, err := b.setup(ctx)
	if err != nil {
		return err
	}
	for _, name := range b.Settings.Carry {
		sources[path.Clean(name)] = filepath.Join(b.Repo.Root, name)
	}
	if !maps.Equal(sources, b.lent) { // what was borrowed before is no part of any tree
		b.checkout.Touched()
	}
	b.lent = sources
	if !b.Runner.Isolates() {
		for name := range sources {
			b.setAside(name)
		}
	}
	if err := b.sync(ctx); err != nil {
		return err
	}
	if !b.Runner.Isolates() {
		b.checkout.Touched()
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if err := b.borrow(name, sources[name]); err != nil {
			return fmt.Errorf("cannot carry %s into the checkout: %w", name, err)
		}
	}
	return nil
}

func (b *Bench) hasSealed() bool { return len(b.Files.Under(claims.SealedDir)) > 0 }

// sync checks the tree out. Sealed files are left out, and with them the history that holds them.
func (b *Bench) sync(ctx context.Context) error {
	shown, err := b.shownHead(ctx)
	if err != nil {
		return err
	}
	if !b.hasSealed() {
		return b.checkout.Sync(ctx, b.Tree, shown)
	}
	sealed := world.File{Path: claims.SealedDir}
	committed, err := b.Repo.TreeOf(ctx, shown)
	if err == nil {
		committed, err = b.Repo.Put(ctx, committed, sealed)
	}
	if err != nil {
		return err
	}
	head, err := b.Repo.Orphan(ctx, committed)
	if err != nil {
		return err
	}
	tree, err := b.Repo.Put(ctx, b.Tree, sealed)
	if err != nil {
		return err
	}
	return b.checkout.Sync(ctx, tree, head)
}

func (b *Bench) borrow(name, source string) error {
	info, err := os.Stat(source)
	if err != nil || b.Files.Find(name).Exists() || len(b.Files.Under(name)) > 0 {
		return nil // there is nothing to borrow, or the tree has its own
	}
	// The root keeps a link in the tree from leading these writes elsewhere.
	root, err := os.OpenRoot(b.checkout.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o755)); err != nil {
		return err
	}
	b.borrowed[name] = copied
	switch {
	case info.IsDir() && b.Runner.Isolates():
		b.borrowed[name] = source
		return root.Mkdir(name, 0o755)
	case info.IsDir():
		return b.copyIn(name, source)
	}
	data, err := os.ReadFile(source)
	return errors.Join(err, root.WriteFile(name, data, info.Mode().Perm()))
}

// A SetupError means that the contract's `setup` failed on a tree.
type SetupError struct{ Result job.Result }

// Error gives the ending and the shortened output.
func (e *SetupError) Error() string {
	return fmt.Sprintf("`setup` failed (%s); fix it, or the files that it reads:\n%s", e.Result.Ending(), job.Shorten(e.Result.Output, 2000))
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
		if err := errors.Join(world.RemoveAll(made[name]), os.MkdirAll(filepath.Dir(made[name]), 0o700), os.Rename(from, made[name])); err != nil {
			return nil, err
		}
	}
	b.Cache.Put(key, made)
	return made, nil
}
