package sense

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/gotest"
	"github.com/recurve-go/recurve/world"
)

var (
	dataFolder = regexp.MustCompile(`(?i)(^|/)(testdata|test[-_]data|_?tests?|_*fixtures?_*|goldens?|_*snapshots?_*)/`)
	dataFile   = regexp.MustCompile(`(?i)\.(golden|snap)(\.|$)`)
	helperName = regexp.MustCompile(`(?i)(^|[/_-])(test(s|ing|utils?|helpers?|lib|kit|support|env)?|mocks?|fakes?|stubs?|fixtures?|assert|expect|check|helpers?|golden|verify)($|[/_-])`)
)

// isTestData judges by the name alone. Go source in a folder such as tests/ is a package like any other.
func isTestData(name string) bool {
	if strings.HasSuffix(name, ".go") {
		return strings.Contains("/"+name, "/testdata/")
	}
	return dataFolder.MatchString(name) || dataFile.MatchString(name)
}

// isProductAsset spots what only looks like test data: a file that lies in, or is embedded by, a package of the product.
func (m *Measurement) isProductAsset(name string) bool {
	if dataFile.MatchString(name) || strings.Contains("/"+name, "/testdata/") {
		return false
	}
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if pkg := m.project.Packages[dir]; pkg != nil && len(pkg.Files) > 0 {
			return !helperName.MatchString(dir) && (dir == path.Dir(name) || slices.Contains(pkg.Assets, name))
		}
		if dir == "." {
			return false
		}
	}
}

// testDataJudge is isTestData for the many files of a sorted tree: it asks once for each folder.
func (m *Measurement) testDataJudge() func(string) bool {
	var lastDir string
	var inData bool
	return func(name string) bool {
		if dir := name[:strings.LastIndexByte(name, '/')+1]; dir != lastDir {
			lastDir, inData = dir, dataFolder.MatchString(dir)
		}
		lower := strings.ToLower(name)
		return (inData || strings.Contains(lower, ".golden") || strings.Contains(lower, ".snap")) && isTestData(name)
	}
}

func isBuildFile(base string) bool {
	return strings.HasPrefix(base, "go.") || slices.Contains(lo.Flatten(lo.Values(toolFiles)), base)
}

// dataInUse finds test data under other names: what tests embed, and what they both name and read.
func (m *Measurement) dataInUse(ctx context.Context) ([]string, error) {
	read := map[string][]string{} // by package
	for _, r := range m.Results {
		for _, test := range r.Tests {
			read[test.Dir] = append(read[test.Dir], lo.Filter(test.result.Reads, func(name string, _ int) bool {
				return m.bench.Files.Find(name).Exists() && !strings.HasSuffix(name, ".go") && !isBuildFile(path.Base(name))
			})...)
		}
	}
	var data []string
	for dir, pkg := range m.project.Packages {
		if data = append(data, pkg.TestAssets...); len(read[dir]) == 0 {
			continue
		}
		sources, err := m.bench.Repo.Read(ctx, lo.Map(pkg.TestFiles, func(name string, _ int) world.File { return m.bench.Files.Find(name) })...)
		if err != nil {
			return nil, err
		}
		text := bytes.Join(lo.Values(sources), nil)
		data = append(data, lo.Filter(lo.Uniq(read[dir]), func(name string, _ int) bool {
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
			underTest := !helperName.MatchString(dir) && lo.EveryBy(testers[dir], func(by *gotest.Package) bool { return len(by.Files) == 0 })
			if !helpers[dir] && onlyTests && (slices.Contains(pkg.Imports, "testing") || len(pkg.TestFiles) == 0 && !underTest) {
				helpers[dir], grew = true, true
			}
		}
	}
	return lo.Keys(helpers)
}
