package jstest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// Refuses reads the files that honest work edits too: a package.json and a tsconfig.json.
func (p *project) Refuses(r fidelity.Revision) string {
	if name := p.linkedThrough(r); name != "" {
		return "it is a link by which " + name + " is read"
	}
	if !isManifest(r.Path) && !isTypeConfig(r.Path) {
		return ""
	}
	if r.Link {
		return "it is a link, so what it redirects is unknown"
	}
	if isManifest(r.Path) && (r.Old == nil || r.New == nil) && slices.ContainsFunc(p.testFiles(), func(name string) bool { return slices.Contains(above(name), path.Dir(r.Path)) }) {
		return "it moves existing tests into another package"
	}
	was, _ := javascript.Leaves(r.Path, r.Old)
	now, err := javascript.Leaves(r.Path, r.New)
	if err != nil && r.New != nil {
		return "it does not parse, so what it redirects is unknown"
	}
	differs := func(from, other []javascript.Leaf) []javascript.Leaf {
		return lo.WithoutBy(from, javascript.Leaf.String, lo.Map(other, func(l javascript.Leaf, _ int) string { return l.String() })...)
	}
	lost, added := differs(was, now), differs(now, was)
	for _, leaf := range slices.Concat(added, lost) {
		if isManifest(r.Path) && r.Old != nil && p.directsTests(leaf) {
			return "it changes how the tests are run: " + leaf.String()
		}
	}
	if leaf, ok := p.loosens(lost, added); ok && r.Old != nil && isTypeConfig(r.Path) {
		return "it weakens the type check: " + strings.Join(leaf.Keys, ".")
	}
	for _, leaf := range added {
		if lo.TernaryF(isManifest(r.Path), func() bool { return p.replaces(leaf, was) }, func() bool { return p.aliases(r, leaf) }) {
			return "it changes which code the tests load: " + leaf.String()
		}
	}
	return ""
}

// linkedThrough returns a package.json or tsconfig.json that is read by way of a link that has changed, or "".
func (p *project) linkedThrough(r fidelity.Revision) string {
	// An edit to where a link leads comes under its name too, with that file's content.
	if written, isLink := p.links[r.Path]; !isLink || written != string(r.Old) {
		return ""
	}
	return lo.Min(lo.Filter(lo.Keys(p.links), func(name string, _ int) bool {
		_, passed := p.links.Follow(name)
		return (isManifest(name) || isTypeConfig(name)) && slices.Contains(passed, r.Path)
	}))
}

var strictness = pattern(`^(strict|noImplicit|noUnchecked|exactOptional|useUnknown|checkJs)`)

// loosens finds a change to a tsconfig.json after which a type error would no longer fail a test or a check.
func (p *project) loosens(lost, added []javascript.Leaf) (javascript.Leaf, bool) {
	off := []string{"noCheck", "transpileOnly"}
	if lo.SomeBy(lo.Values(p.packages), func(m *manifest) bool { return m.dependsOn("ts-jest") }) {
		off = append(off, "isolatedModules")
	}
	if leaf, ok := lo.Find(lost, func(l javascript.Leaf) bool { return strictness(lo.LastOrEmpty(l.Keys)) && l.Value == "true" }); ok {
		return leaf, true
	}
	return lo.Find(added, func(l javascript.Leaf) bool {
		key := lo.LastOrEmpty(l.Keys)
		return strictness(key) && l.Value == "false" || slices.Contains(off, key) && l.Value == "true"
	})
}

// installHooks are the scripts that a `setup` runs unasked.
var installHooks = []string{"preinstall", "install", "postinstall", "prepare"}

func (p *project) directsTests(leaf javascript.Leaf) bool {
	if len(leaf.Keys) == 2 && leaf.Under("scripts") {
		name := strings.TrimPrefix(strings.TrimPrefix(leaf.Keys[1], "pre"), "post")
		return name == "test" || slices.Contains(installHooks, leaf.Keys[1]) || isTestScript(name) && readScript(p.tool, leaf.Value) != nil
	}
	return leaf.Under("jest") || leaf.Under("vitest") || leaf.Under("babel") || leaf.Under("postcss") && p.isConfig("postcss.config.js")
}

var (
	// A version from the registry, or the workspace's own package of that name.
	plainVersion   = pattern(`^((workspace|catalog):)?[^:/@]*$`)
	testConditions = []string{"test", "development", "vitest", "jest"}
)

// replaces reports whether a new entry of a package.json puts other code in the place of a module.
func (p *project) replaces(leaf javascript.Leaf, was []javascript.Leaf) bool {
	switch last := lo.LastOrEmpty(leaf.Keys); {
	case leaf.Under("name"):
		return p.isDependency(leaf.Value) && !slices.ContainsFunc(lo.Values(p.packages), func(m *manifest) bool { return m.isNamed(leaf.Value) })
	case lo.Some(leaf.Keys, []string{"overrides", "resolutions", "patchedDependencies"}):
		return !plainVersion(leaf.Value)
	case len(leaf.Keys) == 2 && slices.Contains(dependencyKeys, leaf.Keys[0]):
		return !plainVersion(leaf.Value) && (last == p.tool.Package || p.isDependency(last) && !slices.ContainsFunc(was, func(old javascript.Leaf) bool {
			return lo.LastOrEmpty(old.Keys) == last && path.Dir(old.Value) == path.Dir(leaf.Value) && strings.Contains(leaf.Value, "://")
		}))
	case leaf.Under("imports") || leaf.Under("exports"):
		return lo.Some(leaf.Keys[1:], testConditions) || leaf.Under("imports") && len(leaf.Keys) > 1 && p.captures(leaf.Keys[1])
	}
	return false
}

func (m *manifest) isNamed(name string) bool {
	return slices.ContainsFunc(m.leaves, func(l javascript.Leaf) bool { return l.Under("name") && l.Value == name })
}

// aliases reports whether a new entry of a tsconfig.json leads an import elsewhere.
func (p *project) aliases(r fidelity.Revision, leaf javascript.Leaf) bool {
	if leaf.Under("compilerOptions", "paths") && len(leaf.Keys) == 3 {
		return p.captures(leaf.Keys[2])
	}
	dir := path.Dir(r.Path)
	if leaf.Under("extends") { // a file that is already there has been through this
		return strings.HasPrefix(leaf.Value, ".") && !slices.ContainsFunc(p.resolve(dir, leaf.Value), isTypeConfig)
	}
	return lo.SomeBy([]string{"baseUrl", "rootDirs", "moduleSuffixes", "customConditions"}, func(key string) bool { return leaf.Under("compilerOptions", key) }) &&
		slices.ContainsFunc(p.testFiles(), func(name string) bool { return slices.Contains(above(name), dir) })
}

// captures reports whether an alias matches an import of the tests that already leads somewhere. One that leads nowhere yet is work to do.
func (p *project) captures(pattern string) bool {
	declared := p.declaredAliases()
	for name, d := range p.digests {
		for _, from := range lo.Ternary(p.roles[name] >= runner.Support, d.Imports, nil) {
			matches := func(a alias) bool { _, ok := aliasMatches(a.pattern, from); return ok }
			if matches(alias{pattern: pattern}) && !strings.HasPrefix(from, ".") && (p.isDependency(from) || slices.ContainsFunc(declared, matches)) {
				return true
			}
		}
	}
	return false
}

func (p *project) isDependency(name string) bool {
	if strings.HasPrefix(name, "node:") || slices.Contains(testModules, name) || slices.Contains([]string{"assert", "assert/strict", "jest"}, name) {
		return true
	}
	return lo.SomeBy(lo.Values(p.packages), func(m *manifest) bool { return slices.ContainsFunc(above(name), m.dependsOn) })
}
