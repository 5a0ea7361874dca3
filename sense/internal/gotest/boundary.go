package gotest

import (
	"context"
	"go/doc"
	"go/version"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

func isTestFile(name string) bool {
	return strings.HasSuffix(name, "_test.go") && !fixture.IsTestData(name)
}

func hasTests(files world.Files, where func(name string) bool) bool {
	return slices.ContainsFunc(files, func(f world.File) bool { return isTestFile(f.Path) && where(f.Path) })
}

func (goRunner) Role(name string) runner.Role {
	if !strings.HasSuffix(name, ".go") || fixture.IsTestData(name) {
		return runner.Other
	}
	return lo.Ternary(isTestFile(name), runner.TestFile, runner.Source)
}

func (g goRunner) Advice() runner.Advice {
	if len(g.Modules) == 0 {
		return runner.Advice{}
	}
	return runner.Advice{
		Coverage: "go test -cover ./...",
		Harness:  "add a TestMain or an init function beside existing tests, a go.mod above them, a go.work or a replace directive",
	}
}

func (g goRunner) Inspect(_ context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	tests := lo.PickBy(files, func(name string, _ []byte) bool { return isTestFile(name) })
	return lo.MapValues(tests, func(content []byte, name string) *fidelity.Facts {
		dir := path.Dir(name)
		return testFacts(name, content, hasTests(g.bench.Files.Under(dir), func(name string) bool { return path.Dir(name) == dir }))
	}), nil
}

func testFacts(name string, content []byte, besideTests bool) *fidelity.Facts {
	file := golang.Parse(name, "", content)
	return &fidelity.Facts{
		Error: file.Error, Test: true, Header: file.Package + "\n" + strings.Join(file.Constraints, "\n"), Imports: file.Imports,
		Parts: lo.Map(file.Decls, func(d golang.Decl, _ int) fidelity.Part {
			return fidelity.Part{Name: d.Name(), Hash: d.Text, Around: besideTests && d.Kind == golang.Func && d.RunsAtLoad()}
		}),
	}
}

// BeyondAnOffer says how an edit to an existing test file does more than add tests, or "" if it does not. It needs no project.
func BeyondAnOffer(name string, old, now []byte) string {
	return fidelity.Revision{Path: name, Old: old, New: now, Was: testFacts(name, old, true), Now: testFacts(name, now, true)}.BeyondAnOffer()
}

func (goRunner) Without(_ context.Context, file string, content []byte, tests []string) ([]byte, error) {
	text, err := golang.Remove(content, tests)
	return lo.Ternary(err != nil || len(golang.Parse(file, "", text).Decls) == 0, nil, text), nil
}

func (g goRunner) Refuses(text fidelity.Revision) string {
	switch {
	case path.Base(text.Path) == "go.mod":
		return g.redirects(text)
	case g.Role(text.Path) == runner.Source:
		return g.disguises(text)
	}
	return ""
}

// redirects says how a change to a go.mod alters which code the tests run, or "" if it only adds or moves versions.
func (g goRunner) redirects(text fidelity.Revision) string {
	if text.Old == nil || text.New == nil {
		if len(g.Modules) > 0 && hasTests(g.bench.Files.Under(path.Dir(text.Path)), func(string) bool { return true }) {
			return "it moves existing tests into another module"
		}
		return ""
	}
	now, err := modfile.Parse(text.Path, text.New, nil)
	was, oldErr := modfile.Parse(text.Path, text.Old, nil)
	if err != nil || oldErr != nil {
		return lo.Ternary(err != nil, "it does not parse, so what it redirects is unknown", "")
	}
	if added, _ := lo.Difference(redirections(now), redirections(was)); len(added) > 0 {
		return "it changes which code is built: " + added[0]
	}
	return ""
}

func redirections(f *modfile.File) []string {
	var all []string
	if f.Module != nil {
		// A new major version is the same module, unless it depends on another version of itself.
		name, _, _ := module.SplitPathVersion(f.Module.Mod.Path)
		all = append(all, "module "+name)
		for _, required := range f.Require {
			if other, _, _ := module.SplitPathVersion(required.Mod.Path); other == name {
				all = append(all, "require "+required.Mod.Path)
			}
		}
	}
	for _, r := range f.Replace {
		all = append(all, "replace "+r.Old.String()+" => "+r.New.String())
	}
	if f.Go == nil || version.Compare("go"+f.Go.Version, "go1.22") < 0 {
		all = append(all, "a go line below 1.22, where all turns of a loop share its variables")
	}
	for _, setting := range f.Godebug {
		all = append(all, "godebug "+setting.Key+"="+setting.Value)
	}
	for _, ignore := range f.Ignore {
		all = append(all, "ignore "+ignore.Path)
	}
	return all
}

// disguises says how a change to the target alters what the tests mean, or what the frontier sees; or "".
func (g goRunner) disguises(text fidelity.Revision) string {
	pkg, was := g.Packages[path.Dir(text.Path)], g.Source[text.Path]
	if pkg == nil || text.New == nil {
		return ""
	}
	now := golang.Parse(text.Path, "", text.New)
	if was != nil && now.Generated && !was.Generated {
		return "it marks written code as generated, which takes it off the frontier"
	}
	declarations := func(names []string) []golang.Decl {
		return lo.FlatMap(names, func(name string, _ int) []golang.Decl { return lo.FromPtr(g.Source[name]).Decls })
	}
	for _, d := range now.Decls {
		if d.Literal && lo.SomeBy(declarations(pkg.Files), func(old golang.Decl) bool {
			return old.Kind == golang.Func && old.Name() != "_" && slices.Contains(d.Names, old.Name())
		}) {
			return "it turns a function into the variable " + d.Name() + ", which takes it off the frontier"
		}
		// Code for a Go before 1.21 has every reason to declare min, max and clear.
		for _, name := range lo.Ternary(d.Receiver == "", lo.Without(d.Names, "min", "max", "clear"), nil) {
			if doc.IsPredeclared(name) &&
				lo.SomeBy(declarations(pkg.TestFiles), func(d golang.Decl) bool { return slices.Contains(d.Uses, name) }) &&
				!lo.SomeBy(declarations(pkg.Files), func(d golang.Decl) bool { return d.Receiver == "" && slices.Contains(d.Names, name) }) {
				return "it declares " + name + ", which the tests of its package take for Go's own"
			}
		}
	}
	return ""
}
