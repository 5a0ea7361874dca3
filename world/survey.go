//go:build unix

package world

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

func stampOf(s *unix.Stat_t) stamp {
	return stamp{Changed: s.Ctim.Nano(), Modified: s.Mtim.Nano(), Size: s.Size, Inode: s.Ino}
}

// stamp notes that these files are as the tree has them.
func (c *Checkout) stamp(files []File) error {
	clock, now := filepath.Join(c.Slot, "clock"), unix.Stat_t{}
	if err := errors.Join(os.WriteFile(clock, []byte{0}, 0o600), unix.Lstat(clock, &now)); err != nil {
		return err
	}
	if c.kept.Stamps == nil {
		c.kept.Stamps = make(map[string]stamp, len(files))
	}
	for _, f := range files {
		var info unix.Stat_t
		if err := unix.Lstat(filepath.Join(c.Dir, f.Path), &info); err != nil {
			return &os.PathError{Op: "lstat", Path: f.Path, Err: err}
		}
		s := stampOf(&info)
		s.Racy = s.Changed >= now.Ctim.Nano()
		c.kept.Stamps[f.Path] = s
	}
	return nil
}

// A surveyor compares a checkout with its stamps, on every core.
type surveyor struct {
	*Checkout
	tidy  bool
	group errgroup.Group

	mu    sync.Mutex
	found drift
	junk  []string
	seen  [][]string // the stamped files that are there
}

// survey finds how the checkout differs from its stamps. With tidy, it also
// unlocks what is locked, and deletes empty folders, pipes and nested .git
// folders, so that a repository inside the checkout counts as the files that it holds.
func (c *Checkout) survey(tidy bool) (drift, error) {
	s := &surveyor{Checkout: c, tidy: tidy}
	s.group.SetLimit(runtime.GOMAXPROCS(0))
	if info, err := os.Lstat(c.Dir); err != nil || !info.IsDir() {
		return drift{}, errors.New("it is no longer a folder")
	}
	s.unlock("", 0o055, 0o700)
	s.group.Go(func() error { return s.folder("") })
	if err := s.group.Wait(); err != nil {
		return drift{}, err
	}
	if seen := slices.Concat(s.seen...); len(seen) < len(c.kept.Stamps) {
		slices.Sort(seen)
		for name := range c.kept.Stamps {
			if _, there := slices.BinarySearch(seen, name); !there {
				s.found.deleted = append(s.found.deleted, name)
			}
		}
	}
	return s.found, c.remove(lo.Ternary(tidy, s.junk, nil))
}

func (s *surveyor) unlock(name string, mode, need uint32) bool {
	return s.tidy && mode&need != need && unix.Chmod(filepath.Join(s.Dir, name), mode&0o777|need) == nil
}

func (s *surveyor) folder(dir string) error {
	file, err := os.Open(filepath.Join(s.Dir, dir))
	if err != nil {
		return lo.Ternary(s.tidy, err, nil) // without tidy, a job may be running, and what it has locked counts as deleted
	}
	defer file.Close()
	entries, err := file.Readdirnames(-1)
	var changed, untracked, seen, junk, folders []string
	var info unix.Stat_t
	fd := int(file.Fd())
	for _, entry := range entries {
		name := entry
		if dir != "" {
			name = dir + "/" + entry
		}
		if name == ".git" || unix.Fstatat(fd, entry, &info, unix.AT_SYMLINK_NOFOLLOW) != nil {
			continue
		}
		mode := uint32(info.Mode) //nolint:unconvert // it has 16 bits on macOS
		switch kind := mode & unix.S_IFMT; {
		case entry == ".git" || kind != unix.S_IFDIR && kind != unix.S_IFREG && kind != unix.S_IFLNK:
			junk = append(junk, name)
		case kind == unix.S_IFDIR:
			s.unlock(name, mode, 0o700)
			folders = append(folders, name)
		default:
			unlocked := kind == unix.S_IFREG && s.unlock(name, mode, 0o600)
			was, tracked := s.kept.Stamps[name]
			if !tracked {
				untracked = append(untracked, name)
			} else if seen = append(seen, name); unlocked || was != stampOf(&info) {
				changed = append(changed, name)
			}
		}
	}
	s.mu.Lock()
	s.found.changed, s.found.untracked, s.seen = append(s.found.changed, changed...), append(s.found.untracked, untracked...), append(s.seen, seen)
	if len(entries) == 0 && dir != "" {
		junk = append(junk, dir)
	}
	s.junk = append(s.junk, junk...)
	s.mu.Unlock()
	for _, below := range folders {
		if !s.group.TryGo(func() error { return s.folder(below) }) {
			err = errors.Join(err, s.folder(below))
		}
	}
	return err
}
