package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/samber/lo"
)

// A Checkout is a scratch folder that is kept between uses, so that moving it
// to another tree costs only the difference. One process holds it at a time.
type Checkout struct {
	Dir  string // the files
	Slot string // a folder beside them, for whatever else only the holder may use

	// Ignored lists the files that the last Capture left out because git ignores them.
	Ignored []string

	repo *Repo
	lock *flock.Flock
	tree Tree   // what Dir is known to hold; empty if anything may have happened to it
	head Commit // what Dir/.git is known to say
}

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

// Close frees the checkout for other processes.
func (c *Checkout) Close() error { return c.lock.Unlock() }

// Touched notes that something may have written to the checkout.
func (c *Checkout) Touched() { c.tree, c.head = "", "" }

func (c *Checkout) index() string { return filepath.Join(c.Slot, "index") }

// git never reads the checkout's own .git folder, which a job can write.
func (c *Checkout) git() git {
	g := c.repo.private().with("GIT_WORK_TREE="+c.Dir, "GIT_INDEX_FILE="+c.index())
	g.dir = c.Dir
	return g
}

// Sync makes the checkout hold exactly tree, as a repository whose HEAD is head.
// A head made by [Repo.Orphan] brings no history with it.
func (c *Checkout) Sync(ctx context.Context, tree Tree, head Commit) error {
	if c.tree != tree {
		err := c.move(ctx, tree)
		if err != nil && ctx.Err() == nil {
			// Whatever happened to a kept checkout, a new one is right.
			c.Touched()
			err = errors.Join(RemoveAll(filepath.Dir(c.Dir)), os.RemoveAll(c.index()), os.RemoveAll(c.index()+".lock"), c.move(ctx, tree))
		}
		if err != nil {
			c.Touched()
			return fmt.Errorf("cannot prepare the checkout %s: %w", c.Dir, err)
		}
		c.tree = tree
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
	if c.tree != "" {
		return c.git().run(ctx, "read-tree", "-m", "-u", string(c.tree), string(tree))
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	files, err := c.repo.List(ctx, tree)
	if err != nil {
		return err
	}
	err = c.sweep(func(name string, folder bool) bool {
		return folder && len(files.Under(name)) > 0 || !folder && files.Find(name).Exists()
	})
	if err != nil {
		return err
	}
	return c.git().run(ctx, "read-tree", "--reset", "-u", string(tree))
}

// sweep deletes what keep refuses, and gives the owner's permissions back to the
// rest. Git passes over locked folders, pipes and nested .git folders in silence.
func (c *Checkout) sweep(keep func(name string, folder bool) bool) error {
	return filepath.WalkDir(c.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := filepath.ToSlash(strings.TrimPrefix(path, c.Dir+string(filepath.Separator)))
		past := lo.Ternary(entry.IsDir(), fs.SkipDir, nil)
		switch {
		case path == c.Dir && !entry.IsDir():
			return errors.New("it is no longer a folder")
		case name == ".git":
			return past
		case path != c.Dir && !keep(name, entry.IsDir()):
			return cmp.Or(RemoveAll(path), past)
		}
		info, err := entry.Info()
		need := lo.Ternary[fs.FileMode](entry.IsDir(), 0o700, 0o600)
		if err != nil || entry.Type() == fs.ModeSymlink || info.Mode()&need == need {
			return err
		}
		return os.Chmod(path, info.Mode()|need)
	})
}

// Altered lists the files of the tree that no longer hold what they did.
func (c *Checkout) Altered(ctx context.Context) ([]string, error) {
	// Unlike the other formats, this one compares the contents of a file that was only touched.
	records, err := c.git().records(ctx, nil, "diff-files", "-z", "--numstat", "--no-renames", "--no-ext-diff", "--no-textconv")
	return lo.FilterMap(records, func(record string, _ int) (string, bool) {
		fields := strings.SplitN(record, "\t", 3)
		return fields[2], fields[0] != "0" || fields[1] != "0"
	}), err
}

// Untracked lists what has been added to the checkout, a whole folder as one path.
func (c *Checkout) Untracked(ctx context.Context) ([]string, error) {
	names, err := c.git().records(ctx, nil, "ls-files", "-z", "--others", "--directory", "--no-empty-directory")
	return lo.Map(names, func(name string, _ int) string { return strings.TrimSuffix(name, "/") }), err
}

// ErrUnreadable wraps the reason why a checkout's files cannot be made into a tree.
var ErrUnreadable = errors.New("git cannot read the checkout")

// Capture returns the tree that the checkout holds now, without ignored files
// and without those under the paths in leave. It deletes both.
func (c *Checkout) Capture(ctx context.Context, leave []string) (Tree, error) {
	c.Touched()
	tree, err := c.capture(ctx, leave)
	if _, ok := errors.AsType[*GitError](err); ok {
		return "", fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return tree, err
}

func (c *Checkout) capture(ctx context.Context, leave []string) (Tree, error) {
	// A repository inside the checkout counts as the files that it holds.
	if err := c.sweep(func(name string, _ bool) bool { return filepath.Base(name) != ".git" }); err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	found, err := scan(ctx, c.git())
	if err != nil {
		return "", err
	}
	dropped, err := c.ignored(ctx, found.untracked)
	if err != nil {
		return "", err
	}
	c.Ignored = slices.Clone(dropped)
	for _, name := range found.untracked {
		if slices.ContainsFunc(leave, func(path string) bool { return name == path || strings.HasPrefix(name, path+"/") }) {
			dropped = append(dropped, name)
		}
	}
	found.untracked = lo.Without(found.untracked, dropped...)
	tree, err := found.stage(ctx, c.git())
	if err != nil {
		return "", err
	}
	return tree, c.remove(dropped)
}

func (c *Checkout) ignored(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The prefix keeps a name that starts with a colon from being read as a pathspec.
	const here = "./"
	ignored, err := c.git().records(ctx, joinRecords(lo.Map(names, func(name string, _ int) string { return here + name })),
		"check-ignore", "-z", "--stdin", "--no-index")
	if saidNo(err) {
		return nil, nil
	}
	return lo.Map(ignored, func(name string, _ int) string { return strings.TrimPrefix(name, here) }), err
}

func (c *Checkout) remove(names []string) error {
	for _, name := range names {
		if err := RemoveAll(filepath.Join(c.Dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// RemoveAll is [os.RemoveAll] for folders in which a job may have taken away write permission.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = os.Chmod(filepath.Dir(dir), 0o700)
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
