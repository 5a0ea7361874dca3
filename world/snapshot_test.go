package world_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

const gone = "(gone)"

// changed returns the files of start, with changes.
func changed(changes files) files {
	return lo.OmitByValues(lo.Assign(files{"a": "1", "d/b": "2"}, changes), []string{gone})
}

// Edits that git finds in the same way in the user's work tree and in a checkout.
var edits = map[string]struct {
	script string
	want   files
}{
	"none":           {"", nil},
	"untracked":      {"mkdir -p n/e empty; printf 3 >n/e/w", files{"n/e/w": "3"}},
	"ignored":        {"printf '*.o' >.gitignore; printf 3 >d/x.o", files{".gitignore": "*.o"}},
	"tracked wins":   {"printf a >.gitignore; printf 3 >a", files{".gitignore": "a", "a": "3"}},
	"deleted":        {"rm -r d", files{"d/b": gone}},
	"file to folder": {"rm a; mkdir a; printf 3 >a/x", files{"a": gone, "a/x": "3"}},
	"folder to file": {"rm -r d; printf 3 >d", files{"d/b": gone, "d": "3"}},
	"folder to link": {"mv d e; ln -s e d", files{"d/b": gone, "d": "->e", "e/b": "2"}},
	"file to link":   {"rm a; ln -s nowhere a", files{"a": "->nowhere"}},
	"executable":     {"chmod +x a", files{"a": "*1"}},
	"same size":      {"printf 3 >a", files{"a": "3"}},
	"odd names":      {`for n in ' s' -f ':(top)x' '*' 'q"\' 'ż' 'n` + "\n" + `l'; do printf 3 >"./$n"; done`, files{" s": "3", "-f": "3", ":(top)x": "3", "*": "3", `q"\`: "3", "ż": "3", "n\nl": "3"}},
	"assumed":        {"git update-index --assume-unchanged a; printf 33 >a", files{"a": "33"}},
	"skipped":        {"git update-index --skip-worktree a; git update-index --assume-unchanged a; printf 33 >a", files{"a": "33"}},
	"intent to add":  {"printf 3 >n; : >e; git add -N n e", files{"n": "3", "e": ""}},
	"staged":         {"printf 3 >a; git add a; printf 4 >a; git rm -q --cached d/b", files{"a": "4"}},
	"stash":          {"printf 3 >a; git stash -q", nil},
	"no index":       {"rm .git/index; printf 3 >a", files{"a": "3"}},
	"split index":    {"git config core.splitIndex true; printf 3 >a; git add a", files{"a": "3"}},
	"unmerged":       {"git checkout -qb x; printf 3 >a; printf 3 >d/b; save; git checkout -q -; printf 4 >a; rm d/b; save; git merge -q x || :; printf 5 >a; rm -r d", files{"a": "5", "d/b": gone}},
}

func TestSnapshot(t *testing.T) {
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := open(t, start+edit.script)
			defer unchanged(t, r)()
			equal(t, inTree(t, r, must(r.Snapshot(ctx))(t)), changed(edit.want))
		})
	}
}

// An edit in the same instant as the index was written leaves size and time as they were.
func TestSnapshotSeesRacyEdit(t *testing.T) {
	r := open(t, start+"touch -t 202001010000 a; git add a; printf 3 >a; touch -t 202001010000 a .git/index")
	equal(t, inTree(t, r, must(r.Snapshot(ctx))(t)), changed(files{"a": "3"}))
}

func TestSnapshotLeavesOutOtherRepositoriesAndTheCache(t *testing.T) {
	root := open(t, start+"git clone -q . nested").Root
	r := must(world.Open(ctx, filepath.Join(root, "d"), filepath.Join(root, "cache")))(t)
	ok(t, os.WriteFile(filepath.Join(r.Cache, "junk"), nil, 0o644))
	equal(t, must(r.Snapshot(ctx))(t), head(t, r))
}

// hooks makes every program that git could run leave a mark and fail.
const hooks = `printf '#!/bin/sh\ntouch "%s/fired"; exit 1\n' "$PWD" >.git/hook; chmod +x .git/hook; mkdir .git/hooks
for h in pre-commit commit-msg post-commit post-checkout post-index-change reference-transaction; do cp .git/hook .git/hooks/$h; done
git config commit.gpgSign true; git config gpg.program "$PWD/.git/hook"; git config core.fsmonitor "$PWD/.git/hook"`

// Each layout goes through all that a run does.
func TestLayouts(t *testing.T) {
	for name, script := range map[string]string{
		"plain":           start,
		"hooks":           start + hooks,
		"odd path":        start + `cd ..; mv app 'my: "äpp"'; cd my*`,
		"linked worktree": start + "git worktree add -q ../linked; printf 9 >a; save; cd ../linked",
		"separate folder": start + "git init -q --separate-git-dir ../store",
		"detached":        start + "git checkout -q --detach",
		"SHA-256":         "format=--object-format=sha256;" + start,
		"shallow":         start + `git commit -qm two --allow-empty; git clone -q --depth 1 "file://$PWD" ../clone; cd ../clone`,
		"shared objects":  start + "git clone -q --shared . ../clone; cd ../clone",
		"sparse":          start + "git sparse-checkout set --cone other; test ! -e d",
		"sparse index":    start + "git sparse-checkout set --cone --sparse-index other; test ! -e d",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := open(t, script)
			check, work := unchanged(t, r), onDisk(t, r.Root)
			base := must(r.Snapshot(ctx))(t)
			equal(t, base, head(t, r))
			c := checkout(t, r, base)
			equal(t, onDisk(t, c.Dir), changed(nil))
			equal(t, sh(t, c.Dir, "git status --short; git log --format=%H; printf 3 >a; printf 4 >n; git diff --name-only"), string(r.Head)+"\na")
			tree := must(c.Capture(ctx, nil))(t)
			check()

			first := must(r.Commit(ctx, r.Head, tree, "first"))(t)
			second := must(r.Commit(ctx, first, must(r.Write(ctx, tree, map[string][]byte{"d/c": []byte("5")}))(t), "second"))(t)
			ok(t, r.SetRef(ctx, "refs/heads/run", "", first))
			ok(t, r.SetRef(ctx, "refs/heads/run", first, second))
			ok(t, system.RemoveAll(r.Cache))
			equal(t, sh(t, r.Root, "git -c core.fsmonitor=false fsck --strict --no-dangling; git show run:a run:d/b run:n run:d/c; git log -1 --format=' %an %s' run; git rev-parse HEAD"),
				"3245 recurve second\n"+string(r.Head))
			equal(t, onDisk(t, r.Root), work)
		})
	}
}

func TestSparseSnapshotSeesEdits(t *testing.T) {
	r := open(t, start+"git sparse-checkout set --cone --sparse-index other; printf 3 >a; mkdir d; printf 4 >d/b; printf 5 >d/n")
	defer unchanged(t, r)()
	equal(t, inTree(t, r, must(r.Snapshot(ctx))(t)), files{"a": "3", "d/b": "4", "d/n": "5"})
}

func TestSubmodules(t *testing.T) {
	t.Parallel()
	r := open(t, start+`git clone -q . ../inner; git clone -q . ../lib
		(cd ../lib; git submodule -q add "$PWD/../inner" inner; save)
		git submodule -q add ../lib lib; git submodule -q add ../inner unused; save
		git submodule -q update --init --recursive; git submodule -q deinit -f unused
		printf 3 >lib/inner/a; printf 4 >lib/n`)
	check := unchanged(t, r)
	read := func(tree world.Tree) files {
		return lo.OmitByKeys(inTree(t, r, tree), []string{".gitmodules", "lib/.gitmodules"})
	}
	want := changed(files{"lib/a": "1", "lib/d/b": "2", "lib/inner/a": "1", "lib/inner/d/b": "2"})
	equal(t, read(head(t, r)), want)
	equal(t, read(must(r.Snapshot(ctx))(t)), lo.Assign(want, files{"lib/inner/a": "3", "lib/n": "4"}))

	c := checkout(t, r, head(t, r))
	equal(t, onDisk(t, c.Dir), inTree(t, r, head(t, r)))
	equal(t, sh(t, c.Dir, "printf 5 >a; git status --short --ignore-submodules"), " M a")
	tree := must(c.Capture(ctx, nil))(t)
	check()
	commit := must(r.Commit(ctx, r.Head, tree, "work"))(t)
	equal(t, sh(t, r.Root, "git diff --name-only HEAD "+string(commit)), "a")
	equal(t, must(r.TreeOf(ctx, commit))(t), tree)
}

func TestOpenRefuses(t *testing.T) {
	for script, want := range map[string]string{
		":":                  "run `git init`",
		"git init -q":        "make a first commit",
		"git init -q --bare": "has no work tree",
		"git init -q; git config core.repositoryformatversion 99":                                 "upgrade git",
		"git init -q; git config core.repositoryformatversion 1; git config extensions.novel yes": "upgrade git",
	} {
		dir := t.TempDir()
		t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
		sh(t, dir, script)
		_, err := world.Open(ctx, dir, t.TempDir())
		refused(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := world.Open(ctx, t.TempDir(), t.TempDir())
	refused(t, err, "install git")
}

func TestOpenInsideAHook(t *testing.T) {
	r, other := open(t, start), open(t, start+"rm a; save")
	t.Setenv("GIT_DIR", other.GitDir)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other.GitDir, "index"))
	r = must(world.Open(ctx, r.Root, t.TempDir()))(t)
	equal(t, inTree(t, r, must(r.Snapshot(ctx))(t)), changed(nil))
}
