// Package parcel carries folders through a store. A parcel is a list of blobs that make up one
// tar stream. They are cut by the names of files, so an edit changes few of them.
package parcel

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/recurve-go/recurve/internal/cache"
)

// An entry is a file, a folder or a link.
type entry struct {
	name    string
	size    int64
	changed time.Time
	stamp   string // differs after any write
}

// survey lists what lies at and below the named paths of a folder. It follows no link.
func survey(root string, names ...string) (all []entry, err error) {
	for _, name := range names {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(root, name), func(file string, d fs.DirEntry, err error) error {
			var e entry
			if err == nil {
				e, err = look(file)
			}
			switch {
			case errors.Is(err, os.ErrNotExist): // git may be tidying up
			case err != nil:
				return err
			case file != root && d.Type()&^(fs.ModeSymlink|fs.ModeDir) == 0:
				e.name = file[len(root)+1:]
				all = append(all, e)
			}
			return nil
		}))
	}
	return all, err
}

func stamp(root string, entries []entry) string {
	h := cache.NewHasher(root)
	for _, e := range entries {
		h.Add(e.name, e.stamp)
	}
	return h.Key()
}

// cut makes runs of about 64 entries. A large file has a run of its own.
func cut(entries []entry) (runs [][]entry) {
	const usual, large = 64, 1 << 20
	start := 0
	for i, e := range entries {
		if i+1 == len(entries) || e.size > large || entries[i+1].size > large || crc32.ChecksumIEEE([]byte(e.name))%usual == 0 {
			runs, start = append(runs, entries[start:i+1]), i+1
		}
	}
	return runs
}
