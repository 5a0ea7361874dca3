//go:build unix

package parcel

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/samber/lo"
	"gocloud.dev/blob/fileblob"

	"github.com/recurve-go/recurve/internal/fleet/store"
)

func newStore(dir string) *store.Store {
	return store.New(lo.Must(fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})), "key", time.Minute)
}

func contents(dir string) map[string]string {
	return lo.SliceToMap(lo.Must(survey(dir, ".")), func(e entry) (string, string) {
		file := filepath.Join(dir, e.name)
		info := lo.Must(os.Lstat(file))
		if target, _ := os.Readlink(file); !info.Mode().IsRegular() {
			return e.name, fmt.Sprint(info.Mode(), target)
		}
		return e.name, fmt.Sprint(info.Mode(), info.ModTime().UnixNano(), string(lo.Must(os.ReadFile(file))))
	})
}

func size(dir string) int64 {
	return lo.SumBy(lo.Must(survey(dir, ".")), func(e entry) int64 { return e.size })
}

func noise(n int) []byte {
	data := make([]byte, n)
	rand.Read(data)
	return data
}

func TestAFolderArrivesAsItWasAndAnEditCostsLittle(t *testing.T) {
	dir, bucket := t.TempDir(), t.TempDir()
	lo.Must0(os.MkdirAll(filepath.Join(dir, "a/empty"), 0o755))
	lo.Must0(os.Symlink("/elsewhere", filepath.Join(dir, "link")))
	lo.Must0(os.WriteFile(filepath.Join(dir, "large\xff"), noise(9<<20), 0o755))
	for i := range 1000 {
		lo.Must0(os.WriteFile(filepath.Join(dir, "a", fmt.Sprint(i)), noise(1<<10), 0o640))
	}
	packer := &Packer{Store: newStore(bucket)}
	shelf := lo.Must(NewShelf(packer.Store, t.TempDir(), 1<<30))
	var sizes []int64
	for range 2 {
		there, release, err := shelf.Folder(t.Context(), lo.Must(packer.Pack(t.Context(), dir, ".")))
		if err != nil || !reflect.DeepEqual(contents(dir), contents(there)) {
			t.Fatal("the folders differ", err)
		}
		release()
		sizes = append(sizes, size(bucket))
		edited := filepath.Join(dir, "a/500") // to the same size and time
		was := lo.Must(os.Stat(edited)).ModTime()
		lo.Must0(os.WriteFile(edited, noise(1<<10), 0))
		lo.Must0(os.Chtimes(edited, was, was))
	}
	if grown := sizes[1] - sizes[0]; grown > 400<<10 {
		t.Errorf("the edit added %d bytes", grown)
	}
}

func TestTheShelfKeepsToItsLimitButNotAtAJobsCost(t *testing.T) {
	const limit = 1 << 20
	packer, cache := &Packer{Store: newStore(t.TempDir())}, t.TempDir()
	shelf := lo.Must(NewShelf(packer.Store, cache, limit))
	take := func() (string, func()) {
		dir := t.TempDir()
		lo.Must0(os.WriteFile(filepath.Join(dir, "file"), noise(limit/3), 0o600))
		return lo.Must2(shelf.Folder(t.Context(), lo.Must(packer.Pack(t.Context(), dir, "."))))
	}
	held, release := take()
	for range 5 {
		_, release := take()
		release()
	}
	if size(held) != limit/3 || size(cache) > limit {
		t.Errorf("the folder in use has %d bytes, and the shelf %d", size(held), size(cache))
	}
	release()
	if shelf.Tidy(time.Duration(0)); size(filepath.Join(cache, "folders")) > 0 {
		t.Error("an idle folder is left")
	}
}

func TestNothingIsExtractedOutsideItsFolder(t *testing.T) {
	outside := t.TempDir()
	file := func(name string) tar.Header { return tar.Header{Name: name, Typeflag: tar.TypeReg, Mode: 0o600} }
	for _, headers := range [][]tar.Header{
		{file("../escaped")}, {file(outside + "/escaped")},
		{{Name: "link", Typeflag: tar.TypeSymlink, Linkname: outside}, file("link/escaped")},
		{{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "../escaped"}, file("link")},
		{{Name: "hard", Typeflag: tar.TypeLink, Linkname: "../escaped"}},
	} {
		var stream bytes.Buffer
		archive := tar.NewWriter(&stream)
		for _, header := range headers {
			lo.Must0(archive.WriteHeader(&header))
		}
		err := extract(tar.NewReader(&stream), lo.Must(os.MkdirTemp(outside, "")))
		if _, missing := os.Lstat(filepath.Join(outside, "escaped")); err == nil || missing == nil {
			t.Errorf("%v: %v", headers, err)
		}
	}
}

func TestAFolderThatWasAlteredIsUnpackedAgain(t *testing.T) {
	dir, packer := t.TempDir(), &Packer{Store: newStore(t.TempDir())}
	lo.Must0(os.WriteFile(filepath.Join(dir, "file"), []byte("sound"), 0o600))
	shelf, id := lo.Must(NewShelf(packer.Store, t.TempDir(), 1<<20)), lo.Must(packer.Pack(t.Context(), dir, "."))
	altered, release := lo.Must2(shelf.Folder(t.Context(), id))
	defer release()
	lo.Must0(os.WriteFile(filepath.Join(altered, "file"), []byte("altered"), 0o600))
	shelf.items[id].trusted = time.Time{}
	again, release := lo.Must2(shelf.Folder(t.Context(), id))
	defer release()
	if !reflect.DeepEqual(contents(dir), contents(again)) || size(altered) != int64(len("altered")) {
		t.Errorf("the next job got %v, and the one under way has %v", contents(again), contents(altered))
	}
}
