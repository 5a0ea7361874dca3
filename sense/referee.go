package sense

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/gotest"
	"github.com/recurve-go/recurve/world"
)

// A Referee is what the checks of a tree are made of. No agent may change it.
type Referee struct {
	settings claims.Settings
	files    map[string]string // each with the reason
	folders  map[string]string // all below these
	packages map[string]string // the files in these, and none deeper
	modules  []string          // their folders
	commands string            // all that the shell checks run
}

// Why a path belongs to the referee.
const (
	whyContract  = "it is part of the contract"
	whyProtected = "the contract protects it"
	whyTest      = "it holds tests"
	whyData      = "it is test data"
	whyHelper    = "it is a helper package of the tests"
	whyScript    = "a check runs it, or compares with it"
	whyModules   = "it decides which code is built"
	whyVendor    = "it is vendored, and not as `go mod vendor` leaves it"
	whyGit       = "it decides how files are checked out"
	whySubmodule = "it is in a submodule"
)

// Boundary is the referee as a predicate over paths.
func (r *Referee) Boundary(name string) string {
	if why := r.fixed(name); why != "" || claims.Match(r.settings.Unprotect, name) {
		return why
	}
	switch base := path.Base(name); {
	case r.files[name] != "":
		return r.files[name]
	case r.isVendored(name):
		return whyVendor
	case base == "go.work" || base == "go.env":
		return whyModules
	case base == ".gitattributes":
		return whyGit
	}
	return r.packages[path.Dir(name)]
}

// isVendored spares other folders named vendor, such as those of a web page's scripts.
func (r *Referee) isVendored(name string) bool {
	return slices.ContainsFunc(r.modules, func(dir string) bool { return strings.HasPrefix(name, path.Join(dir, "vendor")+"/") })
}

// IsCheck reports whether the contract or a check is made of the file, rather than only depends on it.
func (r *Referee) IsCheck(name string) bool {
	return slices.Contains([]string{whyContract, whyTest, whyData, whyHelper, whyScript}, r.Boundary(name))
}

// fixed is the part of the boundary that not even an offered test may touch.
func (r *Referee) fixed(name string) string {
	for dir := name; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if why := r.folders[dir]; why != "" {
			return why
		}
	}
	return lo.Ternary(claims.Match(r.settings.Protect, name) && !claims.Match(r.settings.Unprotect, name), whyProtected, "")
}

// Describe lists the referee for people: each reason with its paths.
func (r *Referee) Describe() map[string][]string {
	all := lo.Assign(r.files, lo.MapKeys(r.packages, func(_, dir string) string { return dir + "/*" }))
	maps.DeleteFunc(all, func(name, _ string) bool { return claims.Match(r.settings.Unprotect, name) })
	for dir, why := range r.folders {
		all[lo.Ternary(why == whyGit, dir, dir+"/")] = why
	}
	for _, glob := range r.settings.Protect {
		all[glob] = whyProtected
	}
	return lo.GroupBy(slices.Sorted(maps.Keys(all)), func(name string) string { return all[name] })
}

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

// Referee finds what this tree's checks are made of.
func (m *Measurement) Referee(ctx context.Context) (_ *Referee, err error) {
	if m.referee == nil {
		m.referee, err = m.findReferee(ctx)
	}
	return m.referee, err
}

// Referee finds what a tree's checks are made of, but for the data that only running them would show.
func (s *Sensor) Referee(ctx context.Context, req Request) (*Referee, error) {
	m, err := s.open(ctx, req)
	if err != nil {
		return nil, err
	}
	return m.Referee(ctx)
}

// Named lists the files of a tree that the contract's checks name one by one. It runs no check.
func (s *Sensor) Named(ctx context.Context, req Request) ([]string, error) {
	m, err := s.open(ctx, req)
	if err != nil {
		return nil, err
	}
	names, _, err := m.scripts(ctx)
	for _, r := range expand(req.Contract, m.project) {
		for _, test := range lo.Ternary(Expands(r.Claim), nil, r.Tests) {
			names = append(names, test.File)
		}
	}
	return lo.Uniq(names), err
}

func (m *Measurement) findReferee(ctx context.Context) (*Referee, error) {
	r := &Referee{m.Contract.Settings, map[string]string{}, map[string]string{claims.Dir: whyContract}, map[string]string{}, nil, ""}
	r.modules = lo.Map(m.project.Modules, func(module *gotest.Module, _ int) string { return module.Dir })
	submodules, err := m.bench.Repo.Submodules(ctx, m.bench.Head)
	if err != nil {
		return nil, err
	}
	for _, submodule := range submodules {
		r.folders[submodule.Path], r.folders[".gitmodules"] = whySubmodule, whyGit
	}
	isData := m.testDataJudge()
	for _, file := range m.bench.Files {
		if strings.HasSuffix(file.Path, "_test.go") {
			r.files[file.Path] = whyTest
		} else if isData(file.Path) && !m.isProductAsset(file.Path) {
			r.files[file.Path] = whyData
		}
	}
	for _, dir := range helperPackages(m.project) {
		r.packages[dir] = whyHelper
	}
	data, err := m.dataInUse(ctx)
	if err != nil {
		return nil, err
	}
	var scripts []string
	scripts, r.commands, err = m.scripts(ctx)
	if err != nil {
		return nil, err
	}
	for why, names := range map[string][]string{whyData: data, whyScript: scripts} {
		for _, name := range names {
			r.files[name] = lo.CoalesceOrEmpty(r.files[name], why)
		}
	}
	if m.inherited != nil {
		r.files, r.packages = lo.Assign(m.inherited.files, r.files), lo.Assign(m.inherited.packages, r.packages)
	}
	for name, why := range maps.Clone(r.files) { // a link is only as safe as its target
		if target := m.project.Resolve(name); target != name {
			for _, file := range append(slices.Clip(m.bench.Files.Under(target)), world.File{Path: target}) {
				r.files[file.Path] = why
			}
		}
	}
	return r, nil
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

// dataInUse finds test data under other names: what tests embed, and what they both name and read.
func (m *Measurement) dataInUse(ctx context.Context) ([]string, error) {
	read := map[string][]string{} // by package
	for _, r := range m.Results {
		for _, test := range r.Tests {
			read[test.Dir] = append(read[test.Dir], lo.Filter(test.result.Reads, func(name string, _ int) bool {
				return m.bench.Files.Find(name).Exists() && !strings.HasSuffix(name, ".go") && !strings.HasPrefix(path.Base(name), "go.")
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
