package world_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/world"
)

func TestPruneSparesWhatIsKeptYoungOrInUse(t *testing.T) {
	r := open(t, start)
	with := func(content string) world.Tree {
		return must(r.Write(ctx, head(t, r), map[string][]byte{"d/new": []byte(content)}))(t)
	}
	exists := func(tree world.Tree) bool {
		_, err := r.Patch(ctx, head(t, r), tree)
		return err == nil
	}
	kept, old := with("kept"), with("old")
	past, future := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)

	ok(t, r.Prune(ctx, past))
	equal(t, exists(old), true)

	other := must(world.Open(ctx, r.Root, filepath.Dir(r.Cache)))(t)
	ok(t, r.Prune(ctx, future))
	equal(t, exists(old), true)

	ok(t, other.Close())
	ok(t, r.Prune(ctx, future, kept))
	equal(t, []bool{exists(kept), exists(old)}, []bool{true, false})
}

func TestPick(t *testing.T) {
	r := open(t, start+"seq 20 >a; save; git checkout -qb edit; seq 21 >a; git rm -q d/b; save; git checkout -q main")
	onto := func(a string) (world.Tree, error) {
		return r.Pick(ctx, "edit", must(r.Write(ctx, head(t, r), map[string][]byte{"a": []byte(a)}))(t))
	}
	equal(t, inTree(t, r, must(onto(sh(t, r.Root, "seq 0 20")+"\n"))(t)), files{"a": sh(t, r.Root, "seq 0 21") + "\n"})
	if _, err := onto("other\n"); !errors.Is(err, world.ErrConflict) {
		t.Error("a conflict gives", err)
	}
}

func TestUnjam(t *testing.T) {
	r := open(t, start+"mkdir -p .git/refs/recurve/run; touch -t 200001010000 .git/refs/recurve/run/cycle-1.lock .git/refs/heads/work.lock")
	refused(t, r.SetRef(ctx, "refs/heads/work", "", r.Head), "lock")
	clone.Unjam(r, "refs/heads/work")
	clone.Unjam(r, "refs/recurve/run/")
	ok(t, errors.Join(r.SetRef(ctx, "refs/heads/work", "", r.Head), r.SetRef(ctx, "refs/recurve/run/cycle-1", "", r.Head)))
}
