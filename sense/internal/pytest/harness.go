package pytest

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

//go:embed py/*/*.py
var programs embed.FS

var programsID = sync.OnceValue(func() string {
	return cache.Key(lo.Map(lo.Must(fs.Glob(programs, "py/*/*.py")), func(name string, _ int) string { return string(lo.Must(programs.ReadFile(name))) })...)
})

type harness struct {
	*layout
	bench *lab.Bench
}

// programs is the folder of the embedded Python.
func (h *harness) programs() string { return filepath.Join(h.bench.Scratch("pytest"), programsID()) }

// install puts the programs in a folder, in the place of any others beside it.
func install(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	staged := filepath.Join(filepath.Dir(dir), "new")
	return errors.Join(system.RemoveAll(filepath.Dir(dir)), os.CopyFS(staged, lo.Must(fs.Sub(programs, "py"))), os.Rename(staged, dir))
}

func (h *harness) ID() string {
	id := cache.NewHasher(programsID(), fmt.Sprint(h.reading()))
	for _, dir := range filepath.SplitList(h.path(".", h.bench.Repo.Root)) {
		if _, err := os.Stat(filepath.Join(dir, "python3")); err == nil {
			return id.Key() + lab.Fingerprint(filepath.Join(dir, "python3"))
		}
	}
	return id.Key()
}

// environmentsFor lists the virtual environments in the order in which a project prefers them: its own, those above it, the others.
func (h *harness) environmentsFor(home string) []string {
	above, others := lo.FilterReject(h.environments, func(dir string, _ int) bool { return paths.Within(home, path.Dir(dir)) })
	slices.SortStableFunc(above, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	return append(above, others...)
}

// path is the PATH that activating them would give.
func (h *harness) path(home, root string) string {
	bins := lo.Map(h.environmentsFor(home), func(dir string, _ int) string { return filepath.Join(root, dir, "bin") })
	return strings.Join(append(bins, h.bench.Getenv("PATH")), string(os.PathListSeparator))
}

// python starts one of the programs. Its module comes first on the path, in place of the working folder.
func python(programs, path, module string, request any, flags ...string) job.Job {
	start := fmt.Sprintf("import sys; sys.path[:0 if sys.flags.isolated else 1] = [sys.argv.pop()]; from %s import main; main()", module)
	return job.Job{
		Command: slices.Concat([]string{"python3"}, flags, []string{"-B", "-c", start, job.Out, programs}),
		Env:     []string{"PATH=" + path},
		Stdin:   string(lo.Must(json.Marshal(request))), Read: []string{programs},
	}
}

func (h *harness) Read(ctx context.Context, files map[string][]byte, detail bool) (map[string]*engine.Source, error) {
	return sourcesOf(h.bench.Run(ctx, h.reader(h.programs(), h.path(".", h.bench.Root()), files, detail)))
}

func (h *harness) Job(in engine.Invocation) job.Job {
	sources := h.having(runner.Source)
	packages := lo.FilterSliceToMap(sources, func(name string) (string, string, bool) {
		return h.topLevel(name), name, h.topLevel(name) != "" && (path.Base(name) == "__init__.py" || path.Dir(name) != h.Home(name))
	})
	j := python(h.programs(), h.path(in.Home, h.bench.Root()), "recurve_driver.main", struct {
		engine.Invocation
		Tests    []string          `json:"tests"`
		Sources  []string          `json:"sources"`
		Packages map[string]string `json:"packages"`
	}{in, h.having(runner.TestFile), sources, packages})
	pythonPath := lo.Compact([]string{filepath.Join(h.programs(), "site"), h.bench.Getenv("PYTHONPATH")})
	j.Env = append(j.Env, "PYTHONPATH="+strings.Join(pythonPath, string(os.PathListSeparator)), "RECURVE_ROOT="+h.bench.Root(), "RECURVE_ORIGIN="+h.bench.Repo.Root)
	return j
}

func (h *harness) Command(s claims.Selector) string {
	home, python := h.Home(s.Dir), "python3"
	relative := func(name string) string { return lo.Must(filepath.Rel(home, name)) }
	if venvs := h.environmentsFor(home); len(venvs) > 0 {
		python = text.Word(relative(venvs[0]) + "/bin/python")
	}
	command := python + " -m pytest"
	if s.Dir != home {
		command += " " + text.Word(strings.TrimSuffix(relative(s.Dir)+"::"+s.Name, "::"))
	}
	return lo.Ternary(home == ".", command, "(cd "+text.Word(home)+" && "+command+")")
}

func (h *harness) Advice() runner.Advice {
	python, _, _ := strings.Cut(h.Command(claims.Selector{Dir: "."}), " -m ")
	return runner.Advice{
		Coverage: python + " -m coverage run -m pytest; " + python + " -m coverage report -m",
		Harness: "add a conftest.py above existing tests, a sitecustomize.py or a pytest plugin, or change the pytest or coverage settings " +
			"in pyproject.toml, setup.cfg or tox.ini",
		Offers: "You may also add what a new test needs to a conftest.py or a helper module, but no hook and no autouse fixture.",
	}
}
