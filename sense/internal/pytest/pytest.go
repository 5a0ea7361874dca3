// Package pytest is the kit for pytest, traced by coverage.py. Its Python, in py/,
// is run by the project's own interpreter: one program reads source, and one drives pytest.
package pytest

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// Runner runs `test: pytest` checks.
var Runner = engine.New(kit{})

type kit struct{}

func (kit) Name() string { return "pytest" }

func (kit) Spelling() claims.Spelling { return claims.Colons }

func (kit) Harness(ctx context.Context, bench *lab.Bench) (engine.Harness, error) {
	l, err := readLayout(ctx, bench.Repo, bench.Files)
	if err != nil {
		return nil, err
	}
	l.environments = environments(bench, l.homes)
	h := &harness{layout: l, bench: bench}
	return h, install(h.programs())
}

// Detect makes one check for each project that has tests. One inside another that has tests is left to that one's configuration.
func (kit) Detect(ctx context.Context, repo *world.Repo, files world.Files) (runner.Setup, error) {
	setup := runner.Setup{Title: "pytest"}
	l, err := readLayout(ctx, repo, files)
	if err != nil {
		return setup, err
	}
	homes := slices.Sorted(slices.Values(lo.UniqMap(l.having(runner.TestFile), func(name string, _ int) string { return l.Home(name) })))
	for _, home := range homes {
		inner := slices.ContainsFunc(homes, func(outer string) bool { return outer != home && paths.Within(home, outer) && l.homes[outer] != nil })
		carry := l.untracked(repo.Root, home)
		// A stray test_*.py does not make a Python project of one in another language.
		stray := l.homes[home] == nil && len(carry) == 0 && (files.Find("go.mod").Exists() || files.Find("package.json").Exists())
		if !inner && !stray {
			setup.Checks = append(setup.Checks, strings.TrimSuffix("pytest "+home, " ."))
			setup.Carry = lo.Union(setup.Carry, carry, l.untracked(repo.Root, "."))
		}
	}
	return setup, nil
}

// untracked finds what a project needs and git does not have: a virtual environment, and the version files that installing it wrote.
func (l *layout) untracked(root, home string) []string {
	glob := func(pattern string) []string {
		found, _ := fs.Glob(os.DirFS(root), path.Join(home, pattern))
		return lo.Reject(found, func(name string, _ int) bool { return l.files.Find(name).Exists() })
	}
	venvs := slices.Concat(glob(".venv/pyvenv.cfg"), glob("venv/pyvenv.cfg"), glob("*/pyvenv.cfg"))
	venvs = lo.Map(lo.Slice(venvs, 0, 1), func(name string, _ int) string { return path.Dir(name) })
	return slices.Concat(venvs, glob("*/_version.py"), glob("src/*/_version.py"))
}

// environments lists the virtual environments that checkouts borrow, or that `setup` may make.
func environments(bench *lab.Bench, homes map[string]*settings) []string {
	found := lo.FilterMap(bench.Settings.Carry, func(name string, _ int) (string, bool) {
		_, err := os.Stat(filepath.Join(bench.Repo.Root, name, "pyvenv.cfg"))
		return path.Clean(name), err == nil
	})
	for _, home := range lo.Ternary(bench.Settings.Setup == "", nil, append(lo.Keys(homes), ".")) {
		found = append(found, path.Join(home, ".venv"), path.Join(home, "venv"))
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}
