package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/mod/module"

	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

// A goKit is what a job of a Go repository needs beside its tree. The worker uses its own go command
// and build cache. The modules that the tree depends on travel, so it needs no network and no credentials.
type goKit struct {
	Root    string   // the client's GOROOT
	Modules string   // the parcel of the module cache
	Warm    []string // the folders of the tree's modules, if the job may build them
}

// goRoot finds the folder that a job is shown for its go command.
func goRoot(j job.Job) string {
	root, _ := lo.Find(j.Read, func(dir string) bool { _, err := os.Stat(filepath.Join(dir, "bin", "go")); return err == nil })
	return root
}

// goSettings turns the file of `go env -w` into variables.
func goSettings(env []string) []string {
	settings, _ := os.ReadFile(system.Getenv(env, "GOENV"))
	return lo.Filter(strings.Split(string(settings), "\n"), func(line string, _ int) bool { return strings.Contains(line, "=") && line[0] != '#' })
}

// A goTree is the modules of a checkout.
type goTree struct {
	dirs []string
	sums []module.Version
}

func readGoTree(root string) (t goTree, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".git" && entry.IsDir():
			return lo.CoalesceOrEmpty(err, fs.SkipDir)
		case entry.Name() == "go.mod" && !strings.Contains(name, "testdata/"):
			t.dirs = append(t.dirs, filepath.Dir(name))
		case entry.Type().IsRegular() && (entry.Name() == "go.sum" || entry.Name() == "go.work.sum"):
			sums, _ := os.ReadFile(filepath.Join(root, name))
			for line := range strings.Lines(string(sums)) {
				if words := strings.Fields(line); len(words) == 3 {
					t.sums = append(t.sums, module.Version{Path: words[0], Version: words[1]})
				}
			}
		}
		return nil
	})
	return t, err
}

// cached lists the paths of a module cache that the tree's sums vouch for.
func (t goTree) cached(cache string) (names []string) {
	for _, sum := range t.sums {
		plain, onlyMod := strings.CutSuffix(sum.Version, "/go.mod")
		path, pathErr := module.EscapePath(sum.Path)
		version, versionErr := module.EscapeVersion(plain)
		if pathErr != nil || versionErr != nil {
			continue
		}
		file := filepath.Join("cache", "download", path, "@v", version)
		names = append(names, lo.Ternary(onlyMod, []string{file + ".mod", file + ".info"}, []string{path + "@" + version, file + ".zip", file + ".ziphash"})...)
	}
	slices.Sort(names)
	return lo.Filter(slices.Compact(names), func(name string, _ int) bool { _, err := os.Lstat(filepath.Join(cache, name)); return err == nil })
}

// ownGo is a worker's installation.
type ownGo struct{ GOROOT, GOCACHE, GOPATH string }

func findGo(ctx context.Context) (own ownGo, err error) {
	ask := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOCACHE", "GOPATH")
	ask.Dir = "/"
	answer, err := ask.Output()
	if err == nil {
		err = json.Unmarshal(answer, &own)
	}
	if err != nil {
		return own, fmt.Errorf("`go env` fails on this machine: %w", err)
	}
	return own, os.MkdirAll(own.GOCACHE, 0o755)
}

func (g ownGo) bin() string { return filepath.Join(g.GOROOT, "bin") }

func (g ownGo) adapt(j job.Job, kit *goKit) job.Job {
	if shimmed := system.Getenv(j.Env, "RECURVE_GO"); paths.Within(shimmed, kit.Root) {
		j.Env = append(j.Env, "RECURVE_GO="+filepath.Join(g.bin(), "go"))
	}
	j.Env = append(j.Env, "GOCACHE="+g.GOCACHE, "GOPATH="+g.GOPATH, "GOENV=off")
	j.Read, j.Scratch = append(j.Read, g.GOROOT), append(j.Scratch, g.GOCACHE)
	return j
}

const warmScript = `for dir; do (cd "./$dir" && go list -e -export -deps -test -f '{{0}}' -buildvcs=false ./...; go vet ./...); done`

// warm fills the worker's build cache, to which a check's own writes are thrown away. It runs none of the tree's code.
func (w *worker) warm(ctx context.Context, j job.Job, kit *goKit) error {
	if len(kit.Warm) == 0 {
		return nil
	}
	_, err := w.warmed.Get(ctx, fmt.Sprint(j.Tree.At, kit.Modules, kit.Warm, system.Getenv(j.Env, "GOFLAGS")), func() (job.Result, error) {
		return w.sandbox.Run(ctx, job.Job{
			Tree: job.Tree{Dir: j.Tree.Dir, At: j.Tree.At, Hide: j.Tree.Hide}, Brought: j.Brought, Read: j.Read, Write: []string{w.golang.GOCACHE},
			Command: append([]string{"/bin/sh", "-c", warmScript, "sh"}, kit.Warm...), Limit: 30 * time.Minute,
			Env: append(slices.Clip(j.Env), "PATH="+w.golang.bin()+string(os.PathListSeparator)+os.Getenv("PATH")),
		})
	})
	return err
}
