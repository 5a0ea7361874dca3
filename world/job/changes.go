package job

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// newUpper makes the folder that takes a job's writes to its tree. It is in
// memory, because unmounting an overlay syncs the whole disk under it.
func newUpper() (string, error) {
	dir, err := os.MkdirTemp(stageDir, "recurve-writes-")
	if err != nil {
		dir, err = os.MkdirTemp("", "recurve-writes-")
	}
	for _, name := range []string{"upper", "work"} {
		if err == nil {
			err = os.Mkdir(filepath.Join(dir, name), 0o700)
		}
	}
	return dir, err
}

// changes lists the files of tree that the writes in dir alter or remove, and deletes dir.
func changes(tree, dir string) []string {
	defer os.RemoveAll(dir)
	upper := filepath.Join(dir, "upper")
	var changed []string
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		rel, _ := filepath.Rel(upper, name)
		if err != nil || !filepath.IsLocal(rel) || entry.IsDir() && !replacesFolder(name) && isFolder(filepath.Join(tree, rel)) {
			return nil
		}
		// This entry hides all that the tree has at its path.
		_ = filepath.WalkDir(filepath.Join(tree, rel), func(old string, entry fs.DirEntry, err error) error {
			if rel, _ := filepath.Rel(tree, old); err == nil && !entry.IsDir() && !same(old, filepath.Join(upper, rel)) {
				changed = append(changed, filepath.ToSlash(rel))
			}
			return nil
		})
		return nil
	})
	return changed
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

func same(a, b string) bool {
	x, errX := os.Lstat(a)
	y, errY := os.Lstat(b)
	if errX != nil || errY != nil || x.Mode().Type() != y.Mode().Type() || x.Size() != y.Size() {
		return false
	}
	if !x.Mode().IsRegular() {
		first, _ := os.Readlink(a)
		second, _ := os.Readlink(b)
		return first == second
	}
	first, errX := os.ReadFile(a)
	second, errY := os.ReadFile(b)
	return errX == nil && errY == nil && bytes.Equal(first, second)
}
