package sense

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

var helperName = lazy.Regexp(`(?i)(^|[/_-])(test(s|ing|utils?|helpers?|lib|kit|support|env)?|mocks?|fakes?|stubs?|fixtures?|assert|expect|check|helpers?|golden|verify)($|[/_-])`)

// isProductAsset spots what only looks like test data: a file that lies in, or is embedded by, a package of the product.
func (m *Measurement) isProductAsset(name string) bool {
	if fixture.IsGolden(name) {
		return false
	}
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if pkg := m.project.Packages[dir]; pkg != nil && len(pkg.Files) > 0 {
			return !helperName().MatchString(dir) && (dir == path.Dir(name) || slices.Contains(pkg.Assets, name))
		}
		if dir == "." {
			return false
		}
	}
}

func isBuildFile(base string) bool {
	return strings.HasPrefix(base, "go.") || slices.Contains(lo.Flatten(lo.Values(toolFiles)), base)
}

// dataInUse finds test data under other names: what tests embed, and what they both name and read.
func (m *Measurement) dataInUse(ctx context.Context) ([]string, error) {
	read := map[runner.Unit][]string{}
	for _, r := range m.Results {
		for _, test := range r.Tests {
			read[test.Unit] = append(read[test.Unit], lo.Filter(test.result.Reads, func(name string, _ int) bool {
				return m.bench.Files.Find(name).Exists() && !strings.HasSuffix(name, ".go") && m.runners.Role(name) == runner.Other &&
					!isBuildFile(path.Base(name)) && (test.Runner == "" || !lab.IsLockFile(name))
			})...)
		}
	}
	var data []string
	for _, pkg := range m.project.Packages {
		data = append(data, pkg.TestAssets...)
	}
	supportText := sync.OnceValues(func() ([]byte, error) {
		sources, err := m.bench.Repo.Read(ctx, lo.Filter(m.bench.Files, func(f world.File, _ int) bool { return m.runners.Role(f.Path) == runner.Support })...)
		return bytes.Join(lo.Values(sources), nil), err
	})
	for unit, names := range lo.OmitBy(read, func(_ runner.Unit, names []string) bool { return len(names) == 0 }) {
		dir, tests := path.Dir(unit.Path), []string{unit.Path}
		if unit.Runner == "" {
			dir, tests = unit.Path, m.project.Packages[unit.Path].TestFiles
		}
		sources, err := m.bench.Repo.Read(ctx, lo.Map(tests, func(name string, _ int) world.File { return m.bench.Files.Find(name) })...)
		if err != nil {
			return nil, err
		}
		text := bytes.Join(lo.Values(sources), nil)
		if unit.Runner != "" { // a fixture or a helper may name what the test reads
			shared, err := supportText()
			if err != nil {
				return nil, err
			}
			text = bytes.ReplaceAll(append(text, shared...), []byte("'"), []byte(`"`))
		}
		data = append(data, lo.Filter(lo.Uniq(names), func(name string, _ int) bool {
			folder := path.Base(path.Dir(name))
			return bytes.Contains(text, []byte(path.Base(name)+`"`)) ||
				path.Dir(name) != dir && regexp.MustCompile(`["/]`+regexp.QuoteMeta(folder)+`("|/[*"])`).Match(text)
		})...)
	}
	return data, nil
}

// helperPackages finds the packages that exist for the tests of others.
func helperPackages(project *gotest.Project) []string {
	dirs := project.Dirs()
	importers, testers := map[string][]*gotest.Package{}, map[string][]*gotest.Package{}
	for _, pkg := range project.Packages {
		for _, name := range pkg.Imports {
			importers[dirs[name]] = append(importers[dirs[name]], pkg)
		}
		for _, name := range lo.Without(pkg.TestImports, pkg.ImportPath) {
			testers[dirs[name]] = append(testers[dirs[name]], pkg)
		}
	}
	helpers := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for dir, pkg := range project.Packages {
			onlyTests := len(importers[dir])+len(testers[dir]) > 0 && lo.EveryBy(importers[dir], func(by *gotest.Package) bool { return helpers[by.Dir] })
			// A folder that holds nothing but tests is testing what it imports.
			underTest := !helperName().MatchString(dir) && lo.EveryBy(testers[dir], func(by *gotest.Package) bool { return len(by.Files) == 0 })
			if !helpers[dir] && onlyTests && (slices.Contains(pkg.Imports, "testing") || len(pkg.TestFiles) == 0 && !underTest) {
				helpers[dir], grew = true, true
				for _, name := range pkg.Imports { // its tests use these through it
					testers[dirs[name]] = append(testers[dirs[name]], testers[dir]...)
				}
			}
		}
	}
	return lo.Keys(helpers)
}
