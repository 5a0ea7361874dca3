package parcel

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/internal/system"
)

// A Shelf is a worker's cache. Blobs stay encrypted, and are verified at each use.
// Unpacked folders last only while they are in demand, and never outlive the shelf.
type Shelf struct {
	store *store.Store
	dir   string
	limit int64

	mu    sync.Mutex
	items map[string]*item // by kind and id
}

type item struct {
	path  string
	size  int64
	used  time.Time
	users int

	ready chan struct{} // nil for a blob
	err   error

	checking sync.Mutex
	stamp    string
	trusted  time.Time // until then the folder is not looked at again
}

// NewShelf takes over a folder. Beyond what jobs are using, it keeps no more than limit bytes there.
func NewShelf(s *store.Store, dir string, limit int64) (*Shelf, error) {
	shelf := &Shelf{store: s, dir: dir, limit: limit, items: map[string]*item{}}
	err := errors.Join(shelf.Close(), os.MkdirAll(filepath.Join(dir, "blobs"), 0o700))
	kept, _ := survey(dir, "blobs")
	for _, e := range lo.Drop(kept, 1) {
		shelf.items[e.name] = &item{path: filepath.Join(dir, e.name), size: e.size, used: e.changed}
	}
	return shelf, err
}

// Close deletes the folders.
func (s *Shelf) Close() error { return system.RemoveAll(filepath.Join(s.dir, "folders")) }

// Blob returns a blob's content.
func (s *Shelf) Blob(ctx context.Context, id store.ID) ([]byte, error) {
	name := filepath.Join("blobs", id)
	file := filepath.Join(s.dir, name)
	sealed, _ := os.ReadFile(file)
	data, err := s.store.Open(id, sealed)
	if err != nil {
		if data, sealed, err = s.store.Fetch(ctx, id); err != nil {
			return nil, err
		}
		_ = os.WriteFile(file, sealed, 0o600) // half a file fails the check above
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items[name] = &item{path: file, size: int64(len(sealed)), used: time.Now()}
	return data, nil
}

// Folder returns where a parcel lies unpacked, until release is called.
func (s *Shelf) Folder(ctx context.Context, id store.ID) (dir string, release func(), err error) {
	for {
		s.mu.Lock()
		it, known := s.items[id]
		if !known {
			it = &item{path: filepath.Join(s.dir, "folders", rand.Text()), ready: make(chan struct{})}
			s.items[id] = it
		}
		it.users++
		s.mu.Unlock()
		release = func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			it.users, it.used = it.users-1, time.Now()
		}
		if !known {
			s.fill(ctx, id, it)
		}
		if <-it.ready; it.err == nil && (!known || it.intact()) {
			return it.path, release, nil
		}
		s.discard(id, it)
		if release(); !known || ctx.Err() != nil {
			return "", nil, lo.CoalesceOrEmpty(ctx.Err(), it.err)
		}
	}
}

func (s *Shelf) fill(ctx context.Context, id store.ID, it *item) {
	var entries []entry
	if it.err = s.unpack(ctx, id, it.path); it.err == nil {
		entries, it.err = survey(it.path, ".")
	}
	it.stamp = stamp("", entries)
	s.mu.Lock()
	it.size = lo.SumBy(entries, func(e entry) int64 { return e.size })
	s.mu.Unlock()
	close(it.ready)
	s.Tidy(time.Hour)
}

// intact reports whether nothing has written to a folder. For a large one, it spends no more than a twentieth of the time looking.
func (it *item) intact() bool {
	it.checking.Lock()
	defer it.checking.Unlock()
	if start := time.Now(); start.After(it.trusted) {
		if entries, err := survey(it.path, "."); err != nil || stamp("", entries) != it.stamp {
			return false
		}
		it.trusted = time.Now().Add(20 * time.Since(start))
	}
	return true
}

// discard files a folder where only Tidy finds it, since a job may still be using it.
func (s *Shelf) discard(id store.ID, it *item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.items[id] == it {
		delete(s.items, id)
		s.items[it.path] = it
	}
}

// Tidy deletes the folders that have been idle for so long, and the least recently used of the rest until it is within its limit.
func (s *Shelf) Tidy(idle time.Duration) {
	s.mu.Lock()
	all := lo.Entries(s.items)
	slices.SortFunc(all, func(a, b lo.Entry[string, *item]) int { return a.Value.used.Compare(b.Value.used) })
	total := lo.SumBy(all, func(e lo.Entry[string, *item]) int64 { return e.Value.size })
	var gone []string
	for _, e := range all {
		if it := e.Value; it.users == 0 && (total > s.limit || it.ready != nil && time.Since(it.used) > idle) {
			delete(s.items, e.Key)
			total, gone = total-it.size, append(gone, it.path)
		}
	}
	s.mu.Unlock()
	for _, name := range gone {
		_ = system.RemoveAll(name)
	}
}
