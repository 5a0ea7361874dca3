package world_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

func TestCapture(t *testing.T) {
	t.Parallel()
	r := open(t, start)
	defer unchanged(t, r)()
	base := head(t, r)
	c := checkout(t, r, base)
	try := func(name, script string, want files) {
		t.Run(name, func(t *testing.T) {
			ok(t, c.Sync(ctx, base, r.Head))
			sh(t, c.Dir, script)
			tree := must(c.Capture(ctx, []string{"lent"}))(t)
			equal(t, inTree(t, r, tree), changed(want))
			ok(t, c.Sync(ctx, tree, r.Head))
			equal(t, onDisk(t, c.Dir), changed(want))
		})
	}
	for name, edit := range edits {
		try(name, edit.script, edit.want)
	}
	const clone = "git init -q $to; printf 3 >$to/x; (cd $to; save)"
	try("left out", "mkdir lent; printf 3 >lent/x; printf 3 >lentil", files{"lentil": "3"})
	try("its own excludes", "mkdir .git/info; echo n >.git/info/exclude; printf 3 >n", files{"n": "3"})
	try("no .git", "rm -rf .git; printf 3 >a", files{"a": "3"})
	try("new repository", "to=n;"+clone+";to=n/m;"+clone, files{"n/x": "3", "n/m/x": "3"})
	try("folder to repository", "to=d;"+clone, files{"d/x": "3"})
	try("file to repository", "rm a; to=a;"+clone, files{"a": gone, "a/x": "3"})

	try("refused by a filter", "printf 'n working-tree-encoding=UTF-16' >.gitattributes; printf 3 >n; printf 4 >m",
		files{".gitattributes": "n working-tree-encoding=UTF-16", "n": "3", "m": "4"})
	try("pipe", "rm d/b; mkfifo d/b n", files{"d/b": gone})
	try("swapped folders", "mkdir e; printf 3 >e/b; mv d f; mv e d; mv f e", files{"d/b": "3", "e/b": changed(nil)["d/b"]})

	sh(t, c.Slot, "rm -rf tree")
	if _, err := c.Capture(ctx, nil); !errors.Is(err, world.ErrUnreadable) {
		t.Errorf("with no folder: %v", err)
	}
}

// Git must not take an unreadable folder for one whose files are unchanged.
func TestCaptureOfLockedFolder(t *testing.T) {
	r := open(t, start)
	c := checkout(t, r, head(t, r))
	sh(t, c.Dir, "printf 33 >d/b; mkdir n; printf 4 >n/x; chmod 0 d n")
	defer func() { _ = system.RemoveAll(c.Dir) }()
	equal(t, inTree(t, r, must(c.Capture(ctx, nil))(t)), changed(files{"d/b": "33", "n/x": "4"}))
}

var mess = rapid.Map(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
	path := rapid.SampledFrom([]string{"a", "d", "d/b", "d/n", "n", "n/m", ".git", "d/.git"}).Draw(t, "path")
	return "p=" + path + "; (" + rapid.SampledFrom([]string{
		"rm -rf $p", "rm -rf $p; printf 9 >$p", "test -f $p && printf 8 >$p", "rm -rf $p; mkdir -p $p", "rm -rf $p; ln -s ../.. $p",
		"rm -rf $p; mkfifo $p", "chmod +x $p", "chmod a-w $p", "chmod 0 $p", "git init -q $p", "echo '*' >.gitignore",
		"echo '* text eol=crlf' >.gitattributes",
	}).Filter(func(step string) bool { return !strings.Contains(step, "ln -s") || path == "a" || path == "d/b" }).Draw(t, "step") + ") || :"
}), 2, 8), func(steps []string) string { return strings.Join(steps, "\n") })

func TestSyncUndoesAnyMess(t *testing.T) {
	t.Parallel()
	r := open(t, start)
	trees := []world.Tree{head(t, r), must(r.Write(ctx, head(t, r), map[string][]byte{"a/x": []byte("3\n"), "d/b": []byte("4\n")}))(t)}
	want := []files{changed(nil), {"a/x": "3\n", "d/b": "4\n"}}
	c := checkout(t, r, trees[0])
	for i, script := range seeded.Examples(40, mess) {
		sh(t, c.Dir, script)
		c.Touched()
		next := i / 2 % 2
		ok(t, c.Sync(ctx, trees[next], r.Head))
		if equal(t, onDisk(t, c.Dir), want[next]); t.Failed() {
			t.Fatalf("after:\n%s", script)
		}
	}
	for _, next := range []int{0, 1, 0} {
		ok(t, c.Sync(ctx, trees[next], r.Head))
		equal(t, onDisk(t, c.Dir), want[next])
	}
}

func TestDamagedSlot(t *testing.T) {
	t.Parallel()
	r := open(t, start)
	base := head(t, r)
	c := checkout(t, r, base)
	for _, damage := range []string{
		"echo junk >contents", "rm contents; echo 9 >tree/app/a", "echo 9 >tree/app/a", "rm -rf tree", "rm -rf tree/app; : >tree/app", "rm -rf tree; : >tree",
		"rm -rf tree/app; mkdir mine; : >mine/keep; ln -s ../mine tree/app",
	} {
		ok(t, c.Close())
		sh(t, c.Slot, damage)
		c = checkout(t, r, base)
		equal(t, onDisk(t, c.Dir), changed(nil))
	}
	equal(t, sh(t, c.Slot, "ls mine"), "keep")
	if other := checkout(t, r, base); other.Dir == c.Dir {
		t.Error("two holders share a checkout")
	}
}

func TestLargeTreeIsListedByItsDifference(t *testing.T) {
	t.Parallel()
	r := open(t, start)
	a := must(r.List(ctx, head(t, r)))(t).Find("a")
	many := make([]world.File, 2500)
	for i := range many {
		many[i] = world.File{Path: fmt.Sprint("m/", i), Mode: a.Mode, ID: a.ID}
	}
	large := must(r.Put(ctx, head(t, r), many...))(t)
	must(r.List(ctx, large))(t)
	a.Path = "m/7/x"
	next := must(r.Put(ctx, large, a, world.File{Path: "a"}, world.File{Path: "m/70"}))(t)
	direct := must(world.Open(ctx, r.Root, filepath.Dir(r.Cache)))(t)
	if got, want := must(r.List(ctx, next))(t), must(direct.List(ctx, next))(t); !slices.Equal(got, want) {
		t.Errorf("%d files, want %d", len(got), len(want))
	}
}
