package world

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// A Product is what a checkout holds after work.
type Product struct {
	Tree    Tree
	Ignored []string // new files that are not in it, because git ignores them
}

// ErrUnreadable wraps the reason why a checkout's files cannot be made into a tree.
var ErrUnreadable = errors.New("git cannot read the checkout")

// Capture returns the tree that the checkout holds now, without ignored files
// and without those under the paths in leave. It deletes both.
func (c *Checkout) Capture(ctx context.Context, leave []string) (Tree, error) {
	c.Touched()
	tree, err := c.capture(ctx, leave)
	if err != nil {
		c.kept = contents{}
		return "", fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	c.kept.Tree, c.trusted = tree, true
	return tree, nil
}

func (c *Checkout) capture(ctx context.Context, leave []string) (Tree, error) {
	found, err := c.survey(true)
	if err != nil {
		return "", err
	}
	added := lo.Reject(found.untracked, func(name string, _ int) bool {
		return slices.ContainsFunc(leave, func(path string) bool { return name == path || strings.HasPrefix(name, path+"/") })
	})
	if c.Ignored, err = c.ignored(ctx, added); err != nil {
		return "", err
	}
	files, err := c.read(ctx, slices.Concat(found.changed, lo.Without(added, c.Ignored...)))
	if err != nil {
		return "", err
	}
	gone := lo.Map(found.deleted, func(name string, _ int) File { delete(c.kept.Stamps, name); return File{Path: name} })
	left := lo.Without(found.untracked, lo.Map(files, func(f File, _ int) string { return f.Path })...)
	if err := errors.Join(c.remove(left), c.stamp(files)); err != nil {
		return "", err
	}
	return c.repo.Put(ctx, c.kept.Tree, append(gone, files...)...)
}

// read stores what the named files hold now, as `git add` would.
func (c *Checkout) read(ctx context.Context, names []string) (files []File, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	before, err := c.repo.List(ctx, c.kept.Tree)
	if err != nil {
		return nil, err
	}
	// The old entries tell git which line ends and modes to keep.
	err = c.withIndex(ctx, existing(before, names), func(g git.Caller) error {
		if g.UpdateIndex(ctx, names, "--add", "--remove", "--replace") != nil {
			if err := addEach(ctx, g, names); err != nil {
				return err
			}
		}
		records, err := g.Records(ctx, nil, "ls-files", "-z", "--stage")
		files = lo.Map(records, func(record string, _ int) File {
			info, name, _ := strings.Cut(record, "\t")
			return File{name, strings.Fields(info)[0], strings.Fields(info)[1]}
		})
		return err
	})
	return files, err
}

// addEach keeps one file that a filter refuses from costing all the others. That file is stored as it is.
func addEach(ctx context.Context, g git.Caller, names []string) error {
	for _, name := range names {
		if g.UpdateIndex(ctx, []string{name}, "--add", "--remove", "--replace") == nil {
			continue
		}
		id, err := g.Line(ctx, nil, "hash-object", "-w", "--no-filters", "--", name)
		if err == nil {
			err = g.Run(ctx, "update-index", "--add", "--replace", "--cacheinfo", modeFile+","+id+","+name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Checkout) ignored(ctx context.Context, names []string) (ignored []string, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The prefix keeps a name that starts with a colon from being read as a pathspec.
	const here = "./"
	err = c.withIndex(ctx, nil, func(g git.Caller) (err error) {
		ignored, err = g.Records(ctx, git.JoinRecords(lo.Map(names, func(name string, _ int) string { return here + name })),
			"check-ignore", "-z", "--stdin", "--no-index")
		return lo.Ternary(git.SaidNo(err), nil, err)
	})
	return lo.Map(ignored, func(name string, _ int) string { return strings.TrimPrefix(name, here) }), err
}

// Altered lists the files of the tree that no longer hold what they did. It changes nothing.
func (c *Checkout) Altered(ctx context.Context) ([]string, error) {
	found, err := c.survey(false)
	if err != nil {
		return nil, err
	}
	before, err := c.repo.List(ctx, c.kept.Tree)
	if err != nil {
		return nil, err
	}
	now, err := c.read(ctx, found.changed)
	same := lo.FilterMap(now, func(f File, _ int) (string, bool) { return f.Path, before.Find(f.Path).ID == f.ID })
	return slices.Concat(found.deleted, lo.Without(found.changed, same...)), err
}

// Untracked lists what has been added to the checkout, a whole folder as one path.
func (c *Checkout) Untracked(ctx context.Context) (names []string, err error) {
	files, err := c.repo.List(ctx, c.kept.Tree)
	if err != nil {
		return nil, err
	}
	err = c.withIndex(ctx, files, func(g git.Caller) (err error) {
		names, err = g.Records(ctx, nil, "ls-files", "-z", "--others", "--directory", "--no-empty-directory")
		return err
	})
	return lo.Map(names, func(name string, _ int) string { return strings.TrimSuffix(name, "/") }), err
}
