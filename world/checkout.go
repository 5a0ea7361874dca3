package world

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/system"
)

// A Checkout is a scratch folder that is kept between uses. One process holds it at a time.
//
// It has no git index, whose every change costs as much as the whole tree. It
// stamps each file instead, and gives git an index of just the files that differ.
type Checkout struct {
	Dir  string // the files
	Slot string // a folder beside them, for whatever else only the holder may use

	// Ignored lists the files that the last Capture left out because git ignores them.
	Ignored []string

	repo    *Repo
	lock    *flock.Flock
	kept    contents
	loaded  bool
	trusted bool   // nothing has written to Dir since kept was true of it
	head    Commit // what Dir/.git is known to say
}

// contents is what a checkout held when it was last looked at.
type contents struct {
	Tree   Tree // empty for no files
	Stamps map[string]stamp
}

const contentsEntry = "contents"

// Checkout takes a free checkout of the given name.
func (r *Repo) Checkout(name string) (*Checkout, error) {
	for n := 0; ; n++ {
		slot := filepath.Join(r.Cache, "checkouts", fmt.Sprint(name, "-", n))
		if err := os.MkdirAll(slot, 0o700); err != nil {
			return nil, err
		}
		lock := flock.New(filepath.Join(slot, "lock"))
		if got, err := lock.TryLock(); err != nil || got {
			return &Checkout{Dir: filepath.Join(slot, "tree", filepath.Base(r.Root)), Slot: slot, repo: r, lock: lock}, err
		}
	}
}

// Close frees the checkout for other processes. Stamps that are out of date only make the next one write more.
func (c *Checkout) Close() error {
	if c.loaded {
		cache.Dir(c.Slot).Put(contentsEntry, c.kept)
	}
	return c.lock.Unlock()
}

// Touched notes that something may have written to the checkout.
func (c *Checkout) Touched() { c.trusted, c.head = false, "" }

// withIndex lends git for the checkout, with an index of these files. It never
// reads the checkout's own .git folder, which a job can write.
func (c *Checkout) withIndex(ctx context.Context, files []File, use func(git.Caller) error) error {
	_, err := c.repo.withIndex(func(g git.Caller, _ string) (Tree, error) {
		g = g.From(c.Dir).With("GIT_WORK_TREE=" + c.Dir)
		if err := fillIndex(ctx, g, files); err != nil {
			return "", err
		}
		return "", use(g)
	})
	return err
}

// Sync makes the checkout hold exactly tree, as a repository whose HEAD is head.
// A head made by [Repo.Orphan] brings no history with it.
func (c *Checkout) Sync(ctx context.Context, tree Tree, head Commit) error {
	if !c.loaded && !cache.Dir(c.Slot).Get(contentsEntry, &c.kept) {
		c.kept = contents{}
	}
	if c.loaded = true; !c.trusted || c.kept.Tree != tree {
		err := c.move(ctx, tree)
		if err != nil && ctx.Err() == nil {
			// Whatever happened to a kept checkout, a new one is right.
			c.kept, c.trusted = contents{}, false
			err = errors.Join(system.RemoveAll(filepath.Dir(c.Dir)), c.move(ctx, tree))
		}
		if c.head = ""; err != nil {
			c.kept, c.trusted = contents{}, false
			return fmt.Errorf("cannot prepare the checkout %s: %w", c.Dir, err)
		}
		c.kept.Tree, c.trusted = tree, true
	}
	if c.head != head {
		if err := c.makeRepository(ctx, head); err != nil {
			return err
		}
		c.head = head
	}
	return nil
}

func (c *Checkout) move(ctx context.Context, tree Tree) error {
	files, err := c.repo.List(ctx, tree)
	if err != nil {
		return err
	}
	var stale []string
	if !c.trusted {
		if err := os.MkdirAll(c.Dir, 0o755); err != nil {
			return err
		}
		found, err := c.survey(true)
		if err = errors.Join(err, c.remove(found.untracked)); err != nil {
			return err
		}
		stale = slices.Concat(found.changed, found.deleted)
	}
	if c.kept.Tree != "" {
		changes, err := c.repo.diff(ctx, c.kept.Tree, tree)
		if err != nil {
			return err
		}
		stale = lo.Union(stale, lo.Map(changes, func(change Change, _ int) string { return change.Path }))
	}
	if c.kept.Tree == "" || slices.ContainsFunc(stale, func(name string) bool { return path.Base(name) == ".gitattributes" }) {
		stale = lo.Union(stale, lo.Map(files, func(f File, _ int) string { return f.Path }))
	}
	if err := c.remove(lo.Filter(stale, func(name string, _ int) bool { return lo.HasKey(c.kept.Stamps, name) })); err != nil {
		return err
	}
	wanted := existing(files, stale)
	if len(wanted) == 0 {
		return nil
	}
	if err := c.withIndex(ctx, wanted, func(g git.Caller) error { return g.Run(ctx, "checkout-index", "--all", "--force") }); err != nil {
		return err
	}
	return c.stamp(wanted)
}

func existing(files Files, names []string) []File {
	return lo.FilterMap(names, func(name string, _ int) (File, bool) { f := files.Find(name); return f, f.Exists() })
}

// remove deletes files, and the folders that this leaves empty.
func (c *Checkout) remove(names []string) error {
	for _, name := range names {
		delete(c.kept.Stamps, name)
		if err := system.RemoveAll(filepath.Join(c.Dir, name)); err != nil {
			return err
		}
		for dir := path.Dir(name); dir != "." && os.Remove(filepath.Join(c.Dir, dir)) == nil; dir = path.Dir(dir) {
		}
	}
	return nil
}

// A stamp changes whenever its file does: no process can set the time of a file's last change.
type stamp struct {
	Changed, Modified, Size int64
	Inode                   uint64
	// Racy is set if the file could change again within the same tick of the clock.
	Racy bool
}
