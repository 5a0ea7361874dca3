package sense

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A Referee is what the checks of a tree are made of. No agent may change it.
type Referee struct {
	settings claims.Settings
	runners  *runner.Set
	files    map[string]string // each with the reason
	folders  map[string]string // all below these
	packages map[string]string // the files in these, and none deeper
	modules  []string          // their folders
	borrowed []string
	recipes  recipes
}

// Why a path belongs to the referee.
const (
	whyContract  = "it is part of the contract"
	whyProtected = "the contract protects it"
	whyTest      = "it holds tests"
	whyData      = "it is test data"
	whyHelper    = "it is a helper package of the tests"
	whySupport   = "the tests are built on it"
	whyHarness   = "the test runner takes orders from it"
	whyScript    = "a check runs it, or compares with it"
	whyModules   = "it decides which code is built"
	whyVendor    = "it is vendored, and not as `go mod vendor` leaves it"
	whyGit       = "it decides how files are checked out"
	whySubmodule = "it is in a submodule"
)

// Boundary is the referee as a predicate over paths.
func (r *Referee) Boundary(name string) string {
	if why := r.fixed(name); why != "" || paths.Match(r.settings.Unprotect, name) {
		return why
	}
	switch base := path.Base(name); {
	case r.files[name] != "":
		return r.files[name]
	case r.runners.Role(name) == runner.Harness:
		return whyHarness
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
	return slices.Contains([]string{whyContract, whyTest, whyData, whyHelper, whySupport, whyHarness, whyScript}, r.Boundary(name))
}

// TakesGoTests reports whether the file is a Go test file that is closed to all but new tests.
func (r *Referee) TakesGoTests(name string) bool {
	return path.Ext(name) == ".go" && r.runners.Role(name) == runner.TestFile && r.Boundary(name) == whyTest
}

// fixed is the part of the boundary that not even an offered test may touch.
func (r *Referee) fixed(name string) string {
	for dir := name; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if why := r.folders[dir]; why != "" {
			return why
		}
	}
	return lo.Ternary(paths.Match(r.settings.Protect, name) && !paths.Match(r.settings.Unprotect, name), whyProtected, "")
}

// Describe lists the referee for people: each reason with its paths.
func (r *Referee) Describe() map[string][]string {
	all := lo.Assign(r.files, lo.MapKeys(r.packages, func(_, dir string) string { return dir + "/*" }))
	maps.DeleteFunc(all, func(name, _ string) bool { return paths.Match(r.settings.Unprotect, name) })
	for dir, why := range r.folders {
		all[lo.Ternary(why == whyGit, dir, dir+"/")] = why
	}
	for name, scripts := range lo.OmitBy(r.recipes.packages, func(name string, _ []string) bool { return paths.Match(r.settings.Unprotect, name) }) {
		all["the scripts "+strings.Join(slices.Sorted(slices.Values(scripts)), ", ")+" in "+name] = whyScript
	}
	for _, name := range r.borrowed {
		all[name] = "it is carried or made by `setup`, so no change to it is kept"
	}
	for _, glob := range r.settings.Protect {
		all[glob] = whyProtected
	}
	return lo.GroupBy(slices.Sorted(maps.Keys(all)), func(name string) string { return all[name] })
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
	for _, r := range expand(req.Contract, m.runners) {
		for _, test := range lo.Ternary(r.Claim.Expands(), nil, r.Tests) {
			names = append(names, test.File)
		}
	}
	return lo.Uniq(names), err
}

func (m *Measurement) findReferee(ctx context.Context) (*Referee, error) {
	r := &Referee{m.Contract.Settings, m.runners, map[string]string{}, map[string]string{claims.Dir: whyContract}, map[string]string{}, nil, nil, recipes{}}
	for _, dir := range claims.Folders(m.Contract.Files) {
		r.folders[dir] = whyContract
	}
	r.borrowed = slices.Concat(m.Contract.Settings.Carry, lo.Keys(m.bench.Made()))
	r.modules = lo.Map(m.project.Modules, func(module *gotest.Module, _ int) string { return module.Dir })
	submodules, err := m.bench.Repo.Submodules(ctx, m.bench.Head)
	if err != nil {
		return nil, err
	}
	for _, submodule := range submodules {
		r.folders[submodule.Path], r.folders[".gitmodules"] = whySubmodule, whyGit
	}
	isData := fixture.DataJudge()
	for _, file := range m.bench.Files {
		if claims.InContract(file.Path) {
			continue // it is closed as a whole, and a prompt must not list what is sealed
		}
		switch role := m.runners.Role(file.Path); {
		case role == runner.TestFile || strings.HasSuffix(file.Path, "_test.go"):
			r.files[file.Path] = whyTest
		case role == runner.Harness:
			r.files[file.Path] = whyHarness
		case role == runner.Support:
			r.files[file.Path] = whySupport
		case isData(file.Path) && m.isFixture(file.Path):
			r.files[file.Path] = whyData
		}
	}
	for _, result := range m.Results { // a runner also takes tests from files that are not named as tests are
		for _, test := range result.Tests {
			if test.File != "" && !test.Inline {
				r.files[test.File] = whyTest
			}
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
	scripts, r.recipes, err = m.scripts(ctx)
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
	for name, why := range maps.Clone(r.files) { // a link is only as safe as its target, and the way there
		if target, passed := m.bench.Links.Follow(name); target != name {
			below := lo.Map(m.bench.Files.Under(target), func(f world.File, _ int) string { return f.Path })
			for _, file := range slices.Concat(below, passed, []string{target}) {
				r.files[file] = why
			}
		}
	}
	return r, nil
}
