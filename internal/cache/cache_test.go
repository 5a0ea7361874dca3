package cache_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
)

func TestDamageIsAMiss(t *testing.T) {
	dir, got := cache.Dir(filepath.Join(t.TempDir(), "new")), ""
	if dir.Get("k", &got) {
		t.Fatal("an empty cache has an entry")
	}
	dir.Put("k", "old")
	dir.Put("k", "value")
	if !dir.Get("k", &got) || got != "value" || dir.Get("k", new(int)) {
		t.Fatalf("got %q, or a value of another type", got)
	}
	whole := lo.Must(os.ReadFile(dir.Path("k")))
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i], make([]byte, i)} {
			lo.Must0(os.WriteFile(dir.Path("k"), damaged, 0o600))
			if dir.Get("k", &got) {
				t.Errorf("%q is a hit", damaged)
			}
		}
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	dir := cache.Dir(t.TempDir())
	dir.Put("no/folder", 1)
	dir.Put("k", func() {})
	if left := lo.Must(os.ReadDir(string(dir))); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestKeyKeepsPartsApart(t *testing.T) {
	keys := []string{cache.Key(), cache.Key(""), cache.Key("ab"), cache.Key("a", "b"), cache.Key("b", "a"), cache.Key("ab", "")}
	if len(lo.Uniq(keys)) != len(keys) {
		t.Errorf("keys collide: %v", keys)
	}
}

func TestTrimKeepsTheNewest(t *testing.T) {
	dir, names := cache.Dir(t.TempDir()), []string{"b", "folder/file", "a", "c"}
	for age, name := range names {
		lo.Must0(os.MkdirAll(filepath.Dir(dir.Path(name)), 0o700))
		lo.Must0(os.WriteFile(dir.Path(name), make([]byte, 100_000), 0o600))
		lo.Must0(os.Chtimes(dir.Path(name), time.Time{}, time.Unix(int64(1000-age), 0)))
	}
	dir.Trim(250_000)
	for age, name := range names {
		if kept := cache.Checksum(dir.Path(name)) != 0; kept != (age < 2) {
			t.Errorf("%s: kept is %t", name, kept)
		}
	}
}
