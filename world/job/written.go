package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
)

// A Written is a path of the tree that a job wrote, and was asked to hand back.
type Written struct {
	Path    string
	Content []byte
	Refused string // why the content is withheld
}

// reaches reports whether a glob of Collect can match below the folder.
func (t Tree) reaches(dir string) bool {
	return slices.ContainsFunc(t.Collect, func(glob string) bool {
		base, _ := doublestar.SplitPattern(glob)
		return paths.Within(dir, base) || paths.Within(base, dir)
	})
}

// wanted visits what Collect matches in a folder that stands for the tree's folder at. It follows no link.
func (t Tree) wanted(folder, at string, visit func(name, file string, entry fs.DirEntry)) {
	_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		name := path.Join(at, filepath.ToSlash(file[len(folder):]))
		switch matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }; {
		case err != nil:
		case entry.IsDir() && (name == ".git" || !t.reaches(name)):
			return fs.SkipDir
		case !entry.IsDir() && slices.ContainsFunc(t.Collect, matches):
			visit(name, file, entry)
		}
		return nil
	})
}

// handBack reads what a dead job left in folders, by their paths in the tree.
func (t Tree) handBack(folders map[string]string) (all []Written) {
	room := int64(MaxFiles)
	for at, folder := range folders {
		t.wanted(folder, at, func(name, file string, entry fs.DirEntry) {
			w := Written{Path: name}
			switch info, err := entry.Info(); {
			case entry.Type()&fs.ModeCharDevice != 0:
				return // so an overlay marks what was removed
			case err != nil || !info.Mode().IsRegular():
				w.Refused = "it is a link, or otherwise not a regular file"
			case info.Size() > room:
				w.Refused = fmt.Sprintf("with it, the files are larger than %d MiB", MaxFiles>>20)
			default:
				if w.Content, err = os.ReadFile(file); err != nil {
					w.Refused = "it cannot be read"
				}
				room -= info.Size()
			}
			all = append(all, w)
		})
	}
	slices.SortFunc(all, func(a, b Written) int { return strings.Compare(a.Path, b.Path) })
	return all
}

// runInPlace is run for a job that writes to the checkout itself. It first
// removes what Collect matches, so that all it finds afterwards is the job's.
func runInPlace(ctx context.Context, j Job, prepare func(Job) (launch, error)) (Result, error) {
	if len(j.Tree.Collect) == 0 {
		return run(ctx, j, prepare)
	}
	var stuck error
	j.Tree.wanted(j.Tree.Dir, ".", func(_, file string, _ fs.DirEntry) { stuck = errors.Join(stuck, os.Remove(file)) })
	if stuck != nil {
		return Result{}, stuck
	}
	result, err := run(ctx, j, prepare)
	result.Written = j.Tree.handBack(map[string]string{".": j.Tree.Dir})
	return result, err
}

// uppers holds the folders that take a sandboxed job's writes, by the folder that each lies over.
type uppers map[string]string

// newUppers makes those whose content is wanted. Call finish also after an error.
func newUppers(t Tree) (u uppers, err error) {
	u = uppers{}
	for at, source := range t.layers() {
		if err == nil && (t.reaches(at) || at == "." && t.Audit) {
			u[source], err = newUpper()
		}
	}
	return u, err
}

// layers lists the folders that the tree is made of, by their paths in it.
func (t Tree) layers() map[string]string { return lo.Assign(t.Borrow, map[string]string{".": t.Dir}) }

// finish reads the writes of a dead job, and deletes them.
func (u uppers) finish(t Tree, result *Result) {
	folders := map[string]string{}
	for at, source := range t.layers() {
		if u[source] != "" && t.reaches(at) {
			folders[at] = filepath.Join(u[source], "upper")
		}
	}
	if result.Written = t.handBack(folders); t.Audit && u[t.Dir] != "" {
		result.Changed = changes(t.Dir, u[t.Dir])
	}
	for _, dir := range u {
		removeWrites(dir)
	}
}
