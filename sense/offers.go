package sense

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
	"github.com/recurve-go/recurve/frontier/golang"
	"github.com/recurve-go/recurve/world"
)

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") && !isTestData(name) }

func (m *Measurement) hasTests(files world.Files, where func(name string) bool) bool {
	return slices.ContainsFunc(files, func(f world.File) bool { return isTestFile(f.Path) && where(f.Path) })
}

// beyondAnOffer says how a change to a test file does more than add tests, or "" if it does not.
func (m *Measurement) beyondAnOffer(change world.Change, text fidelity.Revision) string {
	if change.New.IsLink() || change.Old.IsLink() {
		return "it is a test file that is a link"
	}
	now, was := golang.Parse(change.Path, "", text.New), &golang.File{}
	if change.Old.Exists() {
		was = golang.Parse(change.Path, "", text.Old)
		if now.Error != "" || was.Error != "" || now.Package != was.Package || !slices.Equal(now.Constraints, was.Constraints) || !lo.Every(now.Imports, was.Imports) {
			return whyTest + ", and only new tests may be added to it"
		}
	}
	hashes := func(f *golang.File) []string {
		return lo.Map(f.Decls, func(d golang.Decl, _ int) string { return d.Text })
	}
	old, kept := lo.Keyify(hashes(was)), lo.Keyify(hashes(now))
	if lost, ok := lo.Find(was.Decls, func(d golang.Decl) bool { return !lo.HasKey(kept, d.Text) }); ok {
		return "it changes or removes " + lost.Name() + ", and only new tests may be added"
	}
	if !slices.Equal(hashes(was), lo.Filter(hashes(now), func(h string, _ int) bool { return lo.HasKey(old, h) })) {
		return "it reorders existing tests"
	}
	dir := path.Dir(change.Path)
	for _, d := range now.Decls {
		if !lo.HasKey(old, d.Text) && d.Kind == golang.Func && d.RunsAtLoad() && m.hasTests(m.bench.Files.Under(dir), func(name string) bool { return path.Dir(name) == dir }) {
			return "it adds " + d.Name() + ", which would run around the existing tests"
		}
	}
	return ""
}

// redirects says how a change to a go.mod alters which code the tests run, or "" if it only adds or moves versions.
func (m *Measurement) redirects(change world.Change, text fidelity.Revision) string {
	if !change.Old.Exists() || !change.New.Exists() {
		if len(m.project.Modules) > 0 && m.hasTests(m.bench.Files.Under(path.Dir(change.Path)), func(string) bool { return true }) {
			return "it moves existing tests into another module"
		}
		return ""
	}
	now, err := modfile.Parse(change.Path, text.New, nil)
	was, oldErr := modfile.Parse(change.Path, text.Old, nil)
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
func (m *Measurement) disguises(change world.Change, text fidelity.Revision) string {
	pkg, was := m.project.Packages[path.Dir(change.Path)], m.project.Source[change.Path]
	if pkg == nil || text.New == nil {
		return ""
	}
	now := golang.Parse(change.Path, "", text.New)
	if was != nil && now.Generated && !was.Generated {
		return "it marks written code as generated, which takes it off the frontier"
	}
	declarations := func(names []string) []golang.Decl {
		return lo.FlatMap(names, func(name string, _ int) []golang.Decl { return lo.FromPtr(m.project.Source[name]).Decls })
	}
	for _, d := range now.Decls {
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

// honestlyVendored reports whether the vendor folders of a candidate are what the go command makes of its go.mod.
func (m *Measurement) honestlyVendored(ctx context.Context, candidate world.Tree) (bool, error) {
	opened, err := m.sensor.open(ctx, Request{Tree: candidate, Head: m.bench.Head, Contract: m.Contract})
	if err != nil {
		return false, err
	}
	return opened.project.Vendored(ctx)
}
