package system

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/samber/lo"
)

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

// DiskFull reports whether an error, git's or the system's, comes from a disk with no room.
func DiskFull(err error) bool {
	// After a short write, or one of the index, git has words of its own.
	signs := []string{syscall.ENOSPC.Error(), syscall.EDQUOT.Error(), "out of diskspace", "unable to write index", "unable to write new index", "unable to write new_index"}
	return err != nil && lo.SomeBy(signs, func(sign string) bool { return strings.Contains(strings.ToLower(err.Error()), sign) })
}
