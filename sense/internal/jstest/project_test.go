package jstest

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

var tool = Tool{
	Name: "vitest", Package: "vitest", Module: "vitest", Configs: []string{"vitest.*"},
	Arguments: func(words []string) ([]string, []string, bool) {
		words, ok := After(words, "vitest")
		options, paths := Split(words, nil)
		return options, paths, ok
	},
}

const (
	packageJSON = `{"name": "shop", "scripts": {"test": "vitest --config checks.mts", "build": "tsc"},
		"dependencies": {"ms": "^2.0.0"}, "devDependencies": {"vitest": "^4.0.0"}, "exports": {".": "./dist/a.js"}}`
	tsconfig = `{"compilerOptions": {"strict": true, /* why */ "paths": {"@/*": ["./src/*"],}}}`
)

var tree = map[string]string{
	"package.json":                packageJSON,
	"tsconfig.json":               tsconfig,
	"checks.mts":                  `export default {test: {setupFiles: ["./boot"]}, resolve: {alias: {shop: "./src/price.ts"}}}`,
	"web/tsconfig.json":           `{"extends": "../rules.json"}`,
	"rules.json":                  `{}`,
	"typescript-config/base.json": tsconfig,
	"boot.ts":                     ``,
	"eslint.config.js":            ``,
	"dist/a.js":                   ``,
	"src/price.ts":                `import "./app.config.js"; import "@/commands/test/run"; import "~/rates.json"; import "~/helper"`,
	"src/helper.ts":               ``,
	"src/rates.json":              `{}`,
	"src/app.config.ts":           ``,
	"src/commands/test/run.ts":    ``,
	"src/price.test.ts":           `import ms from "ms"; import "@/price"; import "~/later"; import "./rates.json"; import cases from "./cases.json"; it("a", () => {})`,
	"src/cases.json":              `[]`,
	"src/test-utils.ts":           ``,
	"src/matchers.ts":             `import { expect } from "vitest"`,
	"test/plain.js":               `describe("a", () => it("b", () => {}))`,
	"test/helper.js":              ``,
	"e2e/page.spec.ts":            `import { test } from "@playwright/test"`,
	"web/package.json":            `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "30"}}`,
	"mixed/package.json":          `{"scripts": {"test": "jest"}, "devDependencies": {"vitest": "4"}}`,
	"mixed/a.test.js":             `it("a", () => {})`,
	"plain/package.json":          `{"devDependencies": {"vitest": "4"}}`,
	"plain/a.test.js":             `it("a", () => {})`,
	"web/page.test.js":            `it("a", () => {})`,
}

func shop() *project {
	p := &project{tool: tool, digests: map[string]*digest{}, packages: map[string]*manifest{}}
	for _, name := range slices.Sorted(slices.Values(lo.Keys(tree))) {
		file := world.File{Path: name, Mode: "100644", ID: "1"}
		p.files, p.digests[name] = append(p.files, file), newDigest(file, []byte(tree[name]))
		if isManifest(name) {
			p.packages[path.Dir(name)] = &manifest{leaves: p.digests[name].Settings}
		}
	}
	p.findRoles()
	return p
}

func TestRoles(t *testing.T) {
	p := shop()
	for want, names := range map[runner.Role]string{
		runner.Other:    "src/rates.json package.json tsconfig.json eslint.config.js dist/a.js src/types.d.ts",
		runner.Litter:   "coverage/sorter.js coverage/lcov.info",
		runner.Source:   "src/price.ts src/app.config.ts src/commands/test/run.ts src/new.tsx src/coverage/merge.ts",
		runner.Support:  "src/cases.json src/test-utils.ts src/matchers.ts test/helper.js e2e/page.spec.ts web/page.test.js mixed/a.test.js",
		runner.TestFile: "src/price.test.ts test/plain.js src/new.spec.ts plain/a.test.js",
		runner.Harness:  "rules.json checks.mts boot.ts web/vitest.config.js src/__mocks__/price.ts src/node_modules/ms/index.js",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := p.Role(name); got != want {
				t.Errorf("%s has the role %d, want %d", name, got, want)
			}
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct {
		file, from, to string
		refused        bool
	}{
		{"package.json", `"^2.0.0"`, `"^3.0.0", "zod": "4", "fork": "github:ada/fork"`, false},
		{"package.json", `"^4.0.0"`, `"^4.1.0"`, false},
		{"package.json", `"tsc"`, `"tsc -b", "lint": "eslint ."`, false},
		{"package.json", `"./dist/a.js"`, `"./dist/b.js", "./c": "./dist/c.js"`, false},
		{"package.json", `"shop",`, `"store", "version": "2.0.0", "overrides": {"ms": "2.1.3"},`, false},
		{"package.json", `checks.mts`, `other.mts`, true},
		{"package.json", `"build"`, `"pretest": "node rig.js", "build"`, true},
		{"package.json", `"build"`, `"postinstall": "node rig.js", "build"`, true},
		{"package.json", `"^4.0.0"`, `"file:./fake"`, true},
		{"package.json", `"^2.0.0"`, `"npm:other@1"`, true},
		{"package.json", `"shop",`, `"shop", "overrides": {"chai": "file:./fake"},`, true},
		{"package.json", `"shop",`, `"ms",`, true},
		{"package.json", `"./dist/a.js"`, `{"test": "./fake.js", "default": "./dist/a.js"}`, true},
		{"package.json", `}}`, ``, true},
		{"package.json", `"shop",`, `"shop", "private": true, "files": [], "size": 3,`, false},
		{"package.json", `"shop",`, `"shop", "jest": {"automock": true},`, true},
		{"package.json", `"shop",`, `"shop", "jest": {"setupFiles": []},`, true},
		{"tsconfig.json", `"strict": true`, `"strict": true, "isolatedModules": true, "noImplicitReturns": true`, false},
		{"tsconfig.json", `"strict": true,`, ``, true},
		{"typescript-config/base.json", `"strict": true,`, ``, true},
		{"tsconfig.json", `"strict": true`, `"strict": true, "strictNullChecks": false`, true},
		{"tsconfig.json", `"strict": true`, `"strict": true, "noCheck": true`, true},
		{"tsconfig.json", `"strict": true`, `"strict": true, "target": "es2022"`, false},
		{"tsconfig.json", `"@/*"`, `"~/*": ["./lib/*"], "@/*"`, false},
		{"tsconfig.json", `./src/*`, `./fake/*`, true},
		{"tsconfig.json", `"@/*"`, `"@/price": ["./fake"], "@/*"`, true},
		{"tsconfig.json", `"@/*"`, `"ms": ["./fake"], "@/*"`, true},
		{"tsconfig.json", `{"compilerOptions"`, `{"extends": "./unread.json", "compilerOptions"`, true},
	} {
		why := shop().Refuses(fidelity.Revision{Path: c.file, Old: []byte(tree[c.file]), New: []byte(strings.Replace(tree[c.file], c.from, c.to, 1))})
		if c.refused != (why != "") {
			t.Errorf("%s with %s for %s: %q", c.file, c.to, c.from, why)
		}
	}
	for name, refused := range map[string]bool{"src/package.json": true, "tools/package.json": false} {
		if why := shop().Refuses(fidelity.Revision{Path: name, New: []byte(`{"scripts": {"test": "vitest"}}`)}); refused != (why != "") {
			t.Errorf("a new %s: %q", name, why)
		}
	}
}

func TestScripts(t *testing.T) {
	for text, want := range map[string]string{
		`tsc && TZ=UTC vitest 'src/a b' --pool forks`:                   "TZ=UTC|--pool forks|src/a b",
		`cross-env A="b c" npx vitest`:                                  "A=b c||",
		`node --experimental-vm-modules node_modules/vitest/vitest.mjs`: "NODE_OPTIONS=--experimental-vm-modules||",
	} {
		s := readScript(tool, text)
		if got := strings.Join(s.env, " ") + "|" + strings.Join(s.options, " ") + "|" + strings.Join(s.paths, " "); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func TestAnOptionIsDroppedWithItsValue(t *testing.T) {
	for text, want := range map[string]string{
		"--coverage src -u":                "src",
		"--coverage false --bail 1 -i":     "-i",
		"--coverageDirectory out src":      "src",
		"--coverage.provider=v8 src -t -u": "src -t",
	} {
		if got := strings.Join(Without(strings.Fields(text), []string{"--coverage", "--bail", "-u"}, []string{"--coverage"}), " "); got != want {
			t.Errorf("%s leaves %s, want %s", text, got, want)
		}
	}
}
