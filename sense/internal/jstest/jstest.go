// Package jstest is what vitest, jest and `node --test` have in common: finding
// the packages, the roles of files, the scan, and a harness that traces the tests.
// Each runner is a [Tool] in a package below this one.
package jstest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A Tool is one test runner.
type Tool struct {
	Name, Title string
	Package     string   // the npm package that holds its program; empty for Node itself
	Module      string   // what its test files import
	Configs     []string // globs for the names of the files that it takes orders from
	Scripts     fs.FS    // its part of the harness

	// Arguments returns the options among the words of a command that starts the runner, and the paths.
	Arguments func(words []string) (options, paths []string, ok bool)
	// Command lists what Node, or the package's program, is given. With no files the runner finds its own.
	Command func(scripts string, options, files []string) []string
	// CacheOption moves its cache of compiled files, and Compile is the script that fills that, given the same arguments.
	CacheOption, Compile string
	// ByHand is the start of a command for people, and the option that takes a pattern of names.
	ByHand, NameOption string
	Coverage           string // the option that shows what the tests run
}

// New makes a runner of a tool.
func New(tool Tool) runner.Runner { return engine.New(kit{tool}) }

type kit struct{ tool Tool }

func (k kit) Name() string { return k.tool.Name }

func (kit) Spelling() claims.Spelling { return claims.Spaces }

func (k kit) Detect(ctx context.Context, repo *world.Repo, files world.Files) (runner.Setup, error) {
	setup := runner.Setup{Title: k.tool.Title}
	if !slices.ContainsFunc(files, func(f world.File) bool { return isManifest(f.Path) || isTestName(f.Path) }) {
		return setup, nil
	}
	p, err := open(ctx, k.tool, repo, files)
	if err != nil {
		return setup, err
	}
	for _, home := range slices.Sorted(slices.Values(lo.Uniq(lo.Map(p.testFiles(), func(name string, _ int) string { return p.Home(name) })))) {
		// A package that starts the runner from a script is a suite. Others may be examples or templates.
		if home == "." && (k.tool.Package == "" || p.packages[home].uses(k.tool)) || p.packages[home].script(k.tool) != nil {
			setup.Checks = append(setup.Checks, claims.Selector{Runner: k.tool.Name, Dir: home}.Check())
		}
	}
	for _, dir := range slices.Sorted(slices.Values(lo.Keys(p.packages))) {
		name := path.Join(dir, "node_modules")
		if _, err := os.Stat(filepath.Join(repo.Root, name)); (err == nil || dir == ".") && len(files.Under(name)) == 0 {
			setup.Carry = append(setup.Carry, name)
		}
	}
	return setup, nil
}

func (k kit) Harness(ctx context.Context, bench *lab.Bench) (engine.Harness, error) {
	p, err := open(ctx, k.tool, bench.Repo, bench.Files)
	if err != nil {
		return nil, err
	}
	h := &harness{project: p, bench: bench}
	if err := h.install(); err != nil {
		return nil, fmt.Errorf("cannot write the harness for %s: %w", k.tool.Title, err)
	}
	return h, nil
}
