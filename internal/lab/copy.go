package lab

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/system"
)

// With no sandbox nothing can be mounted, so a borrowed folder is copied into the
// checkout. The copy waits aside while the checkout is restored, and is used again if nothing wrote to it.

func aside(name string) string { return "borrowed-" + cache.Key(name) }

// move renames within the checkout's slot, whatever links the tree has.
func (b *Bench) move(from, to string) error {
	root, err := os.OpenRoot(b.checkout.Slot)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Rename(from, to)
}

func (b *Bench) inSlot(name string) string {
	return filepath.Join(lo.Must(filepath.Rel(b.checkout.Slot, b.checkout.Dir)), name)
}

func (b *Bench) setAside(name string) {
	if info, err := os.Lstat(filepath.Join(b.checkout.Dir, name)); err == nil && info.IsDir() && len(b.Files.Under(name)) == 0 {
		_ = b.move(b.inSlot(name), aside(name)) // else it is copied anew
	}
}

func (b *Bench) copyIn(name, source string) error {
	kept := b.Scratch(aside(name))
	state := func() string { return Fingerprint(source) + fingerprint(kept, isPackages(name)) }
	var was string
	if !b.Cache.Get(cache.Key(kept), &was) || was != state() {
		if err := errors.Join(system.RemoveAll(kept), os.CopyFS(kept, os.DirFS(source))); err != nil {
			return err
		}
		if err := b.relocate(kept, source); err != nil {
			return err
		}
		b.Cache.Put(cache.Key(kept), state())
	}
	for _, dir := range lo.Ternary(isPackages(name), packageCaches, nil) {
		if err := system.RemoveAll(filepath.Join(kept, dir)); err != nil {
			return err
		}
	}
	return b.move(aside(name), b.inSlot(name))
}

// pointer matches the files by which an environment leads to the work tree: editable installs, and the scripts that start its programs.
var pointer = lazy.Regexp(`-packages/([^/]*\.(pth|egg-link)|_+editable[^/]*\.py)$|^/bin/[^/]*$`)

// relocate makes a copy lead to the checkout wherever its source leads to the user's work tree.
// Other files get their times back, which Python's compiled files go by.
func (b *Bench) relocate(dir, source string) error {
	workTree := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(b.Repo.Root) + `(/|['"\r]|$)`)
	moved := func(text string) string {
		return workTree.ReplaceAllStringFunc(text, func(match string) string { return b.checkout.Dir + match[len(b.Repo.Root):] })
	}
	return filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if target, err := os.Readlink(file); err == nil {
			return errors.Join(os.Remove(file), os.Symlink(moved(target), file))
		}
		const longest = 1 << 20 // beyond that it is a program, not a script
		info, err := os.Stat(source + file[len(dir):])
		if err != nil {
			return err
		}
		if !pointer().MatchString(file[len(dir):]) || info.Size() > longest {
			return os.Chtimes(file, info.ModTime(), info.ModTime())
		}
		text, err := os.ReadFile(file)
		if err != nil || bytes.IndexByte(text, 0) >= 0 {
			return err
		}
		return os.WriteFile(file, []byte(moved(string(text))), 0)
	})
}
