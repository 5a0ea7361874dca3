package sense

import (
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
		if m.hasTests(m.bench.Files.Under(path.Dir(change.Path)), func(string) bool { return true }) {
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
	for _, ignore := range f.Ignore {
		all = append(all, "ignore "+ignore.Path)
	}
	return all
}
