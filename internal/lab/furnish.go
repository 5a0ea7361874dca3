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

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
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
