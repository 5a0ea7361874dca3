package world

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/git"
)

// A store is recurve's own object folder. It reads through to the user's.
type store struct {
	dir   string
	users *flock.Flock

	mu       sync.Mutex
	borrowed []string
	listed   []listing // the last few trees
}

func (s *store) borrow(objects string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(objects) + `"`
	if !slices.Contains(s.borrowed, quoted) {
		s.borrowed = append(s.borrowed, quoted)
	}
}

// private calls git so that new objects go to the store.
func (r *Repo) private() git.Caller {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	return r.user.With("GIT_OBJECT_DIRECTORY="+r.store.dir,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+strings.Join(r.store.borrowed, string(os.PathListSeparator)))
}

// useStore tells [Repo.Prune] in other processes that this one has trees in the store.
func (r *Repo) useStore() error {
	r.store.users = flock.New(filepath.Join(r.Cache, "objects.lock"))
	return r.store.users.RLock()
}

// Close lets other processes prune the trees that this one has made.
func (r *Repo) Close() error { return r.store.users.Unlock() }

// Prune deletes the private objects that were last written before a time, unless one of the trees holds them.
// It does nothing while another process has the repository open, and must not run beside other calls.
func (r *Repo) Prune(ctx context.Context, before time.Time, keep ...Tree) (err error) {
	if err := r.Close(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close(), r.useStore()) }()
	if alone, err := r.store.users.TryLock(); !alone {
		return err
	}
	roots := strings.Join(lo.Map(keep, func(t Tree, _ int) string { return string(t) + "\n" }), "")
	out, err := r.private().Line(ctx, []byte(roots), "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin")
	if err != nil {
		return err
	}
	held := lo.Keyify(strings.Fields(out))
	folders, _ := os.ReadDir(r.store.dir)
	for _, folder := range lo.Filter(folders, func(f os.DirEntry, _ int) bool { return len(f.Name()) == 2 }) {
		dir := filepath.Join(r.store.dir, folder.Name())
		removeWhere(dir, before, func(name string) bool { return !lo.HasKey(held, folder.Name()+name) })
		_ = os.Remove(dir) // if it is empty
	}
	removeWhere(r.Cache, before, func(name string) bool { return strings.HasPrefix(name, "index-") }) // of processes that were killed
	return nil
}

func removeWhere(dir string, before time.Time, unused func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) && unused(entry.Name()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
