package world_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

var ctx = context.Background()

// TestMain gives git a throwaway home, with no identity.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" || name == "XDG_CONFIG_HOME" {
			lo.Must0(os.Unsetenv(name))
		}
	}
	home := lo.Must(os.MkdirTemp("", "home-"))
	defer func() { _ = os.RemoveAll(home) }()
	lo.Must0(os.Setenv("HOME", home))
	lo.Must0(os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))
	lo.Must0(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = main\n"), 0o644))
	m.Run()
}

// sh runs a script as a user would, and returns its output. `save` commits all files.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	const prelude = `git() { command git -c user.name=U -c user.email=u@example.com -c protocol.file.allow=always -c maintenance.auto=false "$@"; }
save() { git add -A; git commit -qm save; }
`
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// start makes a repository with two files, and stays in it.
const start = "git init -q --template= $format app; cd app; mkdir d; printf 1 >a; printf 2 >d/b; save\n"

// open runs a script in an empty folder, and opens the repository that it ends in.
func open(t *testing.T, script string) *world.Repo {
	t.Helper()
	out := sh(t, t.TempDir(), script+"\necho; pwd")
	return must(world.Open(ctx, out[strings.LastIndexByte(out, '\n')+1:], t.TempDir()))(t)
}

func must[V any](v V, err error) func(*testing.T) V {
	return func(t *testing.T) V {
		t.Helper()
		ok(t, err)
		return v
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func equal[V any](t *testing.T, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// files holds contents by path. A link's starts with "->", and a program's with "*".
type files = map[string]string

func inTree(t *testing.T, r *world.Repo, tree world.Tree) files {
	t.Helper()
	list := must(r.List(ctx, tree))(t)
	contents := must(r.Read(ctx, list...))(t)
	return lo.SliceToMap(list, func(f world.File) (string, string) {
		return f.Path, files{"120000": "->", "100755": "*"}[f.Mode] + string(contents[f.Path])
	})
}

// onDisk reads all below dir but its own .git, and shows what no tree can hold.
func onDisk(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	ok(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		switch name := lo.Must(filepath.Rel(dir, path)); {
		case err != nil:
			return err
		case name == ".git" && info.IsDir():
			return fs.SkipDir
		case info.Mode()&fs.ModeSymlink != 0:
			found[name] = "->" + lo.Must(os.Readlink(path))
		case info.Mode().IsRegular():
			found[name] = lo.Ternary(info.Mode()&0o100 != 0, "*", "") + string(lo.Must(os.ReadFile(path)))
		case !info.IsDir() || info.Mode()&0o700 != 0o700 || name != "." && len(lo.Must(os.ReadDir(path))) == 0:
			found[name] = fmt.Sprint(info.Mode())
		}
		return nil
	}))
	return found
}

// unchanged returns a function that fails if any of the user's files or git data has changed since.
func unchanged(t *testing.T, r *world.Repo) func() {
	work, git := onDisk(t, r.Root), onDisk(t, r.CommonDir)
	return func() {
		t.Helper()
		equal(t, onDisk(t, r.Root), work)
		if !reflect.DeepEqual(onDisk(t, r.CommonDir), git) {
			t.Error("the git folder has changed")
		}
	}
}

func head(t *testing.T, r *world.Repo) world.Tree { return must(r.TreeOf(ctx, r.Head))(t) }

func checkout(t *testing.T, r *world.Repo, tree world.Tree) *world.Checkout {
	t.Helper()
	c := must(r.Checkout("test"))(t)
	t.Cleanup(func() { _ = c.Close() })
	ok(t, c.Sync(ctx, tree, r.Head))
	return c
}
