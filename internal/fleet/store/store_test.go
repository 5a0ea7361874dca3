package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/samber/lo"
	"gocloud.dev/blob/fileblob"
)

func open(dir string, key Key) *Store {
	return New(lo.Must(fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})), key)
}

func TestAValueCountsOnlyUnderItsOwnNameAndKey(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	ours := open(dir, "ours")
	file := func(key Key, name string) string { return filepath.Join(dir, key.Name(), notes, name) }
	lo.Must0(errors.Join(ours.Put(ctx, "green", 0), open(dir, "theirs").Put(ctx, "red", 0)))
	for _, source := range []string{file("ours", "green"), file("theirs", "red")} {
		lo.Must0(os.Rename(source, file("ours", "red")))
		if err := ours.Get(ctx, "red", new(int)); !errors.Is(err, ErrDamaged) {
			t.Error(source, err)
		}
	}
}

func TestSweepSparesWhatIsInUse(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	s, long := open(dir, "key"), time.Now().Add(-Lifetime-time.Hour)
	ids := lo.Map([]string{"used", "unused"}, func(content string, _ int) ID {
		id := lo.Must(s.Add(ctx, []byte(content)))
		lo.Must0(os.Chtimes(filepath.Join(dir, Key("key").Name(), blobName(id)), long, long))
		return id
	})
	lo.Must(s.Add(ctx, []byte("used")))
	lo.Must0(s.Sweep(ctx))
	used, _, err := s.Fetch(ctx, ids[0])
	if _, _, gone := s.Fetch(ctx, ids[1]); err != nil || string(used) != "used" || !errors.Is(gone, ErrMissing) {
		t.Error(err, gone)
	}
}
