package gotest

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
)

// A touch is what some code can reach of the state that tests share.
type touch struct {
	variables []string // of the tree's packages, by [variableID]
	beyond    bool     // anything else: files, goroutines, other modules, or code that no trace shows
	parallel  bool     // it may put itself off until the other tests are done
}

// none holds for a test whose verdict, and whose neighbours' verdicts, do not depend on their order.
func (t touch) none() bool { return !t.beyond && len(t.variables) == 0 }

// loose holds for a test that only variables can tie to the others.
func (t touch) loose() bool { return !t.beyond && !t.parallel }

func (t touch) and(others ...touch) touch {
	t.variables = slices.Clone(t.variables)
	for _, o := range others {
		t.variables, t.beyond, t.parallel = append(t.variables, o.variables...), t.beyond || o.beyond, t.parallel || o.parallel
	}
	t.variables = lo.Uniq(t.variables)
	return t
}

func variableID(dir, name string) string { return dir + "#" + name }

// testTouch is for a test's own code, which no trace shows.
func (p *Project) testTouch(pkg *Package, test string) touch {
	helpers := p.helpers(pkg)
	// A test can call these without naming their type.
	grafted := remember(p, "grafted "+pkg.Dir, func() []*golang.Decl {
		return lo.Flatten(lo.Values(lo.PickBy(helpers, func(_ string, decls []*golang.Decl) bool {
			return lo.EveryBy(decls, func(d *golang.Decl) bool { return d.Receiver != "" })
		})))
	})
	var all []touch
	for d := range helpers.reach(slices.Concat(helpers[test], grafted)...) {
		all = append(all, p.declTouch(pkg.Dir, d))
	}
	return touch{}.and(all...)
}

func (p *Project) traceTouch(trace frontier.Trace) touch {
	byPoint := remember(p, "touches", func() []touch {
		return lo.Map(p.Surface.Functions, func(f golang.Function, _ int) touch {
			switch dir := path.Dir(f.File.Path); {
			case p.Packages[dir] == nil:
				return touch{beyond: true}
			case f.Name() == "init": // it is in every trace, and no test's doing
				return touch{}
			default:
				return p.declTouch(dir, f.Decl)
			}
		})
	})
	return touch{}.and(lo.Map(trace.Points, func(i int32, _ int) touch { return byPoint[i] })...)
}

func (p *Project) declTouch(dir string, d *golang.Decl) touch {
	t := touch{parallel: slices.Contains(d.Calls, ".Parallel")}
	for _, use := range p.spelledOut(d.Uses) {
		importPath, name := golang.Qualified(use)
		home, ours := p.Dirs()[importPath]
		switch {
		case importPath == "":
			home = dir
		case !ours || golang.Ignored(home):
			t.beyond = t.beyond || !lo.HasKey(calmPackages, importPath) || use == "time.Local"
			continue
		}
		declared := p.shared(home)
		if t.beyond = t.beyond || name == golang.Spawn || name == "*" || declared.untraced[name] || importPath != "" && declared.lent[name]; declared.variables[name] {
			t.variables = append(t.variables, variableID(home, name))
		}
	}
	return t
}

// spelledOut replaces the dot import of a package of the tree by each name that may be its.
func (p *Project) spelledOut(uses []string) []string {
	return lo.FlatMap(uses, func(use string, _ int) []string {
		// The uses of a package that is named as its path says are unseen only if it is imported with a dot.
		importPath, unseen := strings.CutSuffix(use, ".*")
		if !unseen {
			return []string{use}
		}
		if dir, ours := p.Dirs()[importPath]; !ours || p.Packages[dir].Name != path.Base(importPath) {
			return []string{use}
		}
		return lo.FilterMap(uses, func(name string, _ int) (string, bool) { return importPath + "." + name, token.IsExported(name) })
	})
}

// sharing holds names that a package and its tests declare.
type sharing struct {
	variables map[string]bool
	untraced  map[string]bool // code that is no test, and that no trace shows
	lent      map[string]bool // the code of internal tests, which external ones can use
}

func (p *Project) shared(dir string) sharing {
	return remember(p, "shared "+dir, func() sharing {
		s := sharing{map[string]bool{}, map[string]bool{}, map[string]bool{}}
		for _, file := range p.files(slices.Concat(p.Packages[dir].Files, p.Packages[dir].TestFiles)) {
			for _, d := range file.Decls {
				for _, name := range lo.Without(append([]string{d.Receiver}, d.Names...), "", "_") {
					if d.Kind == golang.Var {
						s.variables[name] = true
					} else if file.Generated || file.Opaque {
						s.untraced[name] = true
					} else if file.IsTest() && !strings.HasSuffix(file.Package, "_test") && d.Receiver == "" {
						s.lent[name] = true
					}
				}
			}
		}
		return s
	})
}
