package jstest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

func pattern(text string) func(string) bool {
	compiled := lazy.Regexp(text)
	return func(s string) bool { return compiled().MatchString(s) }
}

var (
	testName   = pattern(`(^|[._-])(test|spec)\.\w+$|^test-`)
	helperName = pattern(`(?i)(^|[/._-])(test(s|ing)?([._-]?(utils?|helpers?|lib|kit|support|setup))?|specs?|setup-?tests?|mocks?|fakes?|stubs?|fixtures?)($|[/._-])`)
	configName = pattern(`config|preset|workspace|shared|base|babelrc`) // as opposed to a setup file, which may well import the product
	// A workspace may keep its bases in a package of their own.
	typeConfigName = pattern(`(^|/)([tj]sconfig[^/]*|([tj]sconfigs?|typescript-config|config-typescript)/[^/]+)$`)
	isBuilt        = pattern(`(^|/)dist/|\.min\.\w+$`)
	isReport       = pattern(`(^|/)coverage/(lcov-report/|(lcov\.info|clover\.xml|coverage-final\.json|(prettify|sorter|block-navigation)\.js)$)`)
	// Settings of tools, tests of other kinds, and vendored code. Each is the product's once that imports it.
	isTooling = pattern(`(^|/)(\.[^/]+|vendor/)|\.(config|conf|bench|stories|test-d|spec-d)\.\w+$`)
)

// testModules are what only tests import.
var testModules = []string{"vitest", "@jest/globals", "node:test", "@playwright/test", "bun:test", "ava", "tap", "mocha"}

// setupKeys are the settings whose values are files that a runner loads around the tests.
var setupKeys = []string{
	"setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "environment", "testEnvironment", "snapshotSerializers",
	"snapshotResolver", "snapshotEnvironment", "transform", "resolver", "preset", "runner", "testRunner", "testSequencer", "dependencyExtractor",
}

func isTestName(name string) bool {
	return javascript.IsSource(name) && testName(path.Base(name)) && !isInstalled(name)
}

func isTypeConfig(name string) bool {
	return path.Ext(name) == ".json" && !isManifest(name) && typeConfigName(name)
}

func isSettings(name string) bool {
	return isManifest(name) || isTypeConfig(name) || path.Ext(name) == ".json" && strings.Contains(path.Base(name), "jest")
}

// Role also answers for files that do not exist, by their names.
func (p *project) Role(name string) runner.Role {
	if role, ok := p.roles[name]; ok {
		return role
	}
	return p.roleByName(name)
}

func (p *project) roleByName(name string) runner.Role {
	base := path.Base(name)
	switch {
	case claims.InContract(name):
		return runner.Other
	// A mock of a package takes its place in every test, unasked.
	case isInstalled(name), strings.Contains("/"+name, "/__mocks__/"), p.isConfig(name):
		return runner.Harness
	case isReport(name):
		return runner.Litter
	case !javascript.IsSource(name) || isBuilt(name) || isTooling(name):
		return runner.Other
	case isTestName(name) && !strings.HasPrefix(base, "test-"):
		return runner.TestFile
	case fixture.IsTestData(name) || strings.Contains("/"+name, "/__tests__/"):
		return runner.Support
	}
	return runner.Source
}

func (p *project) isConfig(name string) bool {
	return slices.ContainsFunc(p.tool.Configs, func(glob string) bool { ok, _ := path.Match(glob, path.Base(name)); return ok })
}

func (p *project) findRoles() {
	p.roles = lo.MapValues(p.digests, func(_ *digest, name string) runner.Role { return p.roleByContent(name) })
	imports := p.imports()
	for link := range p.links {
		if p.isConfig(link) && !claims.InContract(link) && !isInstalled(link) {
			p.roles[link], imports[link] = runner.Harness, []string{p.links.Resolve(link)}
		}
	}
	reach := func(from []string) map[string]bool {
		reached := map[string]bool{}
		for ; len(from) > 0; from = from[1:] {
			for _, name := range imports[from[0]] {
				if !reached[name] {
					reached[name], from = true, append(from, name)
				}
			}
		}
		return reached
	}
	// Settings may be spread over modules. Those are no product, unless the tests or the product import them too.
	configs := lo.Union(lo.Filter(p.having(runner.Harness), func(name string, _ int) bool { return p.isConfig(name) }), p.namedByScripts())
	parts := reach(lo.Filter(configs, func(name string, _ int) bool { return configName(path.Base(name)) }))
	used := reach(lo.Without(p.having(runner.Source, runner.Support, runner.TestFile), slices.Concat(configs, lo.Keys(parts))...))
	configs = append(configs, lo.Filter(lo.Keys(parts), func(name string, _ int) bool {
		return !used[name] && !isManifest(name) && !isTypeConfig(name)
	})...)
	for _, name := range slices.Concat(configs, p.setupFiles(configs), p.unreadBases()) {
		p.roles[name] = runner.Harness
	}
	// What the product imports is the product, whatever it is called.
	product := reach(p.having(runner.Source))
	for name := range product {
		if p.digests[name] != nil && javascript.IsSource(name) && p.roles[name] < runner.TestFile && !isBuilt(name) {
			p.roles[name] = runner.Source
		}
	}
	for name := range reach(p.having(runner.Harness)) {
		if p.Role(name) == runner.Other && !isManifest(name) && !isTypeConfig(name) && !product[name] {
			p.roles[name] = runner.Harness
		}
	}
	for _, name := range lo.FlatMap(p.having(runner.TestFile, runner.Support), func(name string, _ int) []string { return imports[name] }) {
		if path.Ext(name) == ".json" && p.Role(name) == runner.Other && !isManifest(name) && !product[name] {
			p.roles[name] = runner.Support
		}
	}
}

func (p *project) roleByContent(name string) runner.Role {
	role, d := p.roleByName(name), p.digests[name]
	forTests := lo.Some(d.Imports, testModules)
	switch {
	case role < runner.Source || role == runner.Harness:
		return role
	case role == runner.TestFile || len(d.Tests) > 0 && (forTests || role == runner.Support):
		return lo.Ternary(p.owns(name), runner.TestFile, runner.Support)
	case forTests || helperName(name):
		return runner.Support
	}
	return role
}

// owns reports whether a test file is this tool's: by what it imports or, if it uses globals, by the nearest package that has a runner.
func (p *project) owns(name string) bool {
	if modules := lo.Intersect(testModules, p.digests[name].Imports); len(modules) > 0 {
		return slices.Contains(modules, p.tool.Module)
	}
	for _, dir := range above(name) {
		if m := p.packages[dir]; m.script(p.tool) != nil || m.dependsOn("vitest") || m.dependsOn("jest") {
			return m.script(p.tool) != nil || m.dependsOn(p.tool.Package) && !m.startsAnother(p.tool)
		}
	}
	return false
}

func (m *manifest) startsAnother(tool Tool) bool {
	return slices.ContainsFunc(m.leaves, func(l javascript.Leaf) bool {
		return l.Under("scripts", "test") && lo.Some(strings.Fields(l.Value), lo.Without([]string{"vitest", "jest"}, tool.Package))
	})
}

// namedByScripts finds the files that the runner's options name for it to load.
func (p *project) namedByScripts() (found []string) {
	for dir, m := range p.packages {
		s := lo.FromPtr(m.script(p.tool))
		for _, word := range lo.FlatMap(slices.Concat(s.options, s.env), func(text string, _ int) []string { return strings.Fields(text) }) {
			found = append(found, lo.Filter(p.resolve(dir, word[strings.LastIndexByte(word, '=')+1:]), func(name string, _ int) bool {
				return p.Role(name) != runner.TestFile && path.Ext(word) != "" && !isTypeConfig(name)
			})...)
		}
	}
	return found
}

// setupFiles finds those that its settings name.
func (p *project) setupFiles(configs []string) (found []string) {
	for _, config := range slices.Concat(configs, lo.Filter(lo.Keys(p.digests), func(name string, _ int) bool { return isManifest(name) })) {
		for _, leaf := range lo.FromPtr(p.digests[config]).Settings {
			if lo.Some(leaf.Keys, setupKeys) && (!isManifest(config) || leaf.Under(p.tool.Name)) {
				name := strings.TrimPrefix(leaf.Value, "<rootDir>")
				found = append(found, slices.Concat(p.resolve(path.Dir(config), name), p.resolve(p.Home(config), name))...)
			}
		}
	}
	return lo.Reject(found, func(name string, _ int) bool { return isTypeConfig(name) })
}

// unreadBases finds what a tsconfig.json extends under another name. Edits to those are not judged one by one, so none is allowed.
func (p *project) unreadBases() (found []string) {
	for name, d := range p.digests {
		for _, leaf := range lo.Ternary(isTypeConfig(name), d.Settings, nil) {
			if leaf.Under("extends") {
				found = append(found, p.resolve(path.Dir(name), leaf.Value)...)
			}
		}
	}
	return lo.Filter(found, func(name string, _ int) bool { return path.Ext(name) == ".json" && !isTypeConfig(name) })
}

func (p *project) having(roles ...runner.Role) []string {
	return slices.Sorted(maps.Keys(lo.PickByValues(p.roles, roles)))
}

func (p *project) testFiles() []string { return p.having(runner.TestFile) }
