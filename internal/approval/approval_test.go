package approval

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
)

func contract(settings string) claims.Files {
	return claims.Files{claims.SettingsFile: []byte(settings), claims.LedgerFile: []byte("not the owner's")}
}

func TestFind(t *testing.T) {
	config := t.TempDir()
	open := func(root, git string) Store { return Open(config, &world.Repo{Root: root, CommonDir: git}) }
	main, linked, other := open("/a/app", "/a/app/.git"), open("/a/linked", "/a/app/.git"), open("/b/app", "/b/app/.git")
	old, one, two := contract("old"), contract("one\xff"), contract("two")
	lo.Must0(main.Approve(old))
	lo.Must0(main.Approve(one))
	lo.Must0(linked.Approve(two))
	for name, c := range map[string]struct {
		store     Store
		ask, want claims.Files
	}{
		"its own":                       {main, one, one},
		"another work tree's":           {main, two, two},
		"a replaced one":                {main, old, one},
		"a work tree's own is the base": {linked, old, two},
	} {
		if got := lo.Must(c.store.Find(c.ask.Digest())); got.Digest != c.want.Digest() || !reflect.DeepEqual(got.Files, c.want.Owned()) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := lo.Must(other.Find(one.Digest())); got != nil {
		t.Errorf("another repository finds %+v", got)
	}
}

func TestStoredApproval(t *testing.T) {
	const stored = `{"version":1,"work_tree":"/app","digest":"d","files":{".recurve/recurve.yaml":"b25l"}}`
	store := Store{t.TempDir(), "/app"}
	name := filepath.Join(store.dir, store.own())
	lo.Must0(os.WriteFile(name, []byte(stored), 0o600))
	if got := lo.Must(store.Find("d")); string(got.Files[claims.SettingsFile]) != "one" {
		t.Errorf("got %+v", got)
	}
	for _, damaged := range []string{"", stored[:40], strings.Replace(stored, ":1", ":2", 1)} {
		lo.Must0(os.WriteFile(name, []byte(damaged), 0o600))
		if got, err := store.Find("d"); got != nil || err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%q: got %v, %v", damaged, got, err)
		}
	}
}
