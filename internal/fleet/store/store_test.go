package store

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	_ "gocloud.dev/blob/s3blob"
)

func open(dir string, key Key) *Store {
	return New(lo.Must(fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})), key, time.Minute)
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

func TestAStoreThatNeverAnswersIsGivenUp(t *testing.T) {
	mute := lo.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer mute.Close()
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "password", "AWS_EC2_METADATA_DISABLED": "true", "HOME": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	ctx := t.Context()
	for name, use := range map[string]func(*Store) error{
		"add":   func(s *Store) error { return lo.T2(s.Add(ctx, nil)).B },
		"put":   func(s *Store) error { return s.Put(ctx, "name", 1) },
		"get":   func(s *Store) error { return s.Get(ctx, "name", new(int)) },
		"sweep": func(s *Store) error { return s.Sweep(ctx) },
		"drop":  func(s *Store) error { s.Drop(ctx, "name"); return s.Sweep(ctx) },
	} {
		s := New(lo.Must(blob.OpenBucket(ctx, "s3://bucket?region=us-east-1&use_path_style=true&endpoint=http://"+mute.Addr().String())), "key", 200*time.Millisecond)
		if err := use(s); err == nil || !strings.Contains(err.Error(), "the store has not answered for 200ms") {
			t.Error(name, err)
		}
	}
}
