package world_test

import (
	"testing"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/world"
)

func TestPut(t *testing.T) {
	r := open(t, start+"printf 3 >d.x; printf 4 >d0; save")
	base := head(t, r)
	list := must(r.List(ctx, base))(t)
	equal(t, list.Under("d"), world.Files{list.Find("d/b")})
	equal(t, list.Find("d").Exists(), false)
	at := func(path string) world.File { return world.File{Path: path, Mode: "100644", ID: list.Find("a").ID} }
	for _, c := range []struct {
		put    []world.File
		script string
	}{
		{[]world.File{{Path: "a/x"}, {Path: "no/such"}}, ":"},
		{[]world.File{{Path: "d/b"}}, "rm -r d"},
		{[]world.File{at("n/e/w")}, "mkdir -p n/e; cp a n/e/w"},
		{[]world.File{at("d"), {Path: "d/b"}}, "rm -r d; cp a d"},
		{[]world.File{at("a/x"), {Path: "a"}}, "mv a x; mkdir a; mv x a"},
	} {
		want := sh(t, r.Root, c.script+"; git add -A; git write-tree; git reset -q --hard")
		equal(t, must(r.Put(ctx, base, c.put...))(t), world.Tree(want))
	}
	for _, path := range []string{"../x", "/x", "d//x", "d/.git/config"} {
		_, err := r.Put(ctx, base, at(path))
		refused(t, err, "outside the repository")
	}
}

func TestWriteKeepsBytesAndMode(t *testing.T) {
	r := open(t, start+"chmod +x a; save; git config core.autocrlf true")
	tree := must(r.Write(ctx, head(t, r), map[string][]byte{"a": []byte("x\r\n"), "e": nil}))(t)
	equal(t, inTree(t, r, tree), changed(files{"a": "*x\r\n", "e": ""}))
}

func TestPatchAndApply(t *testing.T) {
	r := open(t, start+`git config diff.noprefix true; rm a; ln -s d a; printf '\0\1' >d/b; printf 'x \r\n' >'ż n'; chmod +x ż*; save`)
	defer unchanged(t, r)()
	from, to := must(r.TreeOf(ctx, must(r.Resolve(ctx, "HEAD^"))(t)))(t), head(t, r)
	patch := must(r.Patch(ctx, from, to))(t)
	equal(t, must(r.Apply(ctx, from, patch))(t), to)
	equal(t, must(r.Apply(ctx, to, must(r.Patch(ctx, to, from))(t)))(t), from)
	mailed := sh(t, r.Root, "git -c diff.noprefix=false format-patch -1 --stdout")
	equal(t, must(r.Apply(ctx, from, []byte(mailed)))(t), to)
	_, err := r.Apply(ctx, to, patch)
	refused(t, err, "git apply")

	const miscounted = "--- /dev/null\n+++ b/n\n@@ -0,0 +1,1 @@\n+x\n+y\n"
	equal(t, inTree(t, r, must(r.Apply(ctx, from, []byte(miscounted)))(t))["n"], "x\ny\n")

	changes := must(r.Diff(ctx, from, to))(t)
	if len(changes) != 3 || changes[0].Target != "d" || changes[2].Path != "ż n" || changes[2].Old.Exists() {
		t.Errorf("got %+v", changes)
	}
}

func TestRefs(t *testing.T) {
	r := open(t, start+"git config user.name Ana; git config user.email ana@example.com; git branch team/x; git worktree add -q ../linked")
	next := must(r.Commit(ctx, r.Head, head(t, r), "next"))(t)
	equal(t, sh(t, r.Root, "git log -1 --format='%an %cn' "+string(next)), "Ana Ana")
	defer unchanged(t, r)()
	refused(t, r.SetRef(ctx, "refs/heads/main", r.Head, next), "is checked out")
	refused(t, r.SetRef(ctx, "refs/heads/linked", r.Head, next), "is checked out")
	refused(t, r.SetRef(ctx, "refs/heads/team/x", "", next), "exists")
	refused(t, r.SetRef(ctx, "refs/heads/team/x", next, next), "expected")
	for _, name := range []string{"", "HEAD", "-x", "a..b", "main", "team", "main/x", "team/x/y"} {
		refused(t, clone.CheckBranch(ctx, r, name), "pick another name")
	}
	ok(t, clone.CheckBranch(ctx, r, "team/y"))
	_, err := r.Resolve(ctx, "--all")
	refused(t, err, "names no commit")
}

func TestCommitPathsTakesNothingElse(t *testing.T) {
	r := open(t, start+"printf 3 >a; git add a; printf 4 >'*'; rm d/b")
	must(clone.CommitPaths(ctx, r, []string{"*", "d/b"}, "contract"))(t)
	equal(t, sh(t, r.Root, "git show --format= --name-status; git status --short"), "A\t*\nD\td/b\nM  a")
}

func TestRecentChanges(t *testing.T) {
	r := open(t, start+"printf 3 >a; save; printf 4 >a; printf 5 >ż; save")
	equal(t, must(clone.RecentChanges(ctx, r, 10))(t), map[string]int{"a": 2, "ż": 1})
}

func TestLockRun(t *testing.T) {
	linked := open(t, start+"git worktree add -q ../linked; cd ../linked")
	main := must(world.Open(ctx, linked.Private()[0], t.TempDir()))(t)
	unlock := must(clone.LockRun(main, "branch one"))(t)
	_, err := clone.LockRun(linked, "branch two")
	refused(t, err, "branch one")
	ok(t, unlock())
	ok(t, must(clone.LockRun(linked, "branch two"))(t)())
}

func TestReadAtMostNamesTheLimit(t *testing.T) {
	r := open(t, "git init -q; head -c 1100000 /dev/zero >large; git add large; git commit -qm Large")
	_, err := r.ReadAtMost(ctx, 1<<20, must(r.List(ctx, head(t, r)))(t)...)
	refused(t, err, "larger than 1 MiB")
}
