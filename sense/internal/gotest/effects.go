package gotest

import (
	"go/doc"
	"iter"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lazy"
)

// These questions are answered from names alone, and in doubt with the answer that costs time.

// calmPackages hold no state that one test could leave for another, and open no files.
var calmPackages = lo.Keyify(strings.Fields(`
	bufio bytes cmp container/heap container/list context crypto/sha256 embed encoding/base64 encoding/binary
	encoding/hex encoding/json errors fmt hash hash/crc32 hash/fnv io iter maps math math/big math/bits net/url
	path reflect regexp slices sort strconv strings sync sync/atomic testing time unicode unicode/utf8 unsafe
	github.com/google/go-cmp/cmp github.com/stretchr/testify/assert github.com/stretchr/testify/require`))

// A scope is the declarations of some files, by name. A method goes by its type's name too.
type scope map[string][]*golang.Decl

func newScope(files []*golang.File) scope {
	s := scope{}
	for _, file := range files {
		for i := range file.Decls {
			d := &file.Decls[i]
			for _, name := range lo.Ternary(d.Receiver == "", d.Names, []string{d.Receiver}) {
				s[name] = append(s[name], d)
			}
		}
	}
	return s
}

// reach yields the roots and every declaration that they lead to.
func (s scope) reach(roots ...*golang.Decl) iter.Seq[*golang.Decl] {
	return func(yield func(*golang.Decl) bool) {
		seen := map[string]bool{}
		for queue := slices.Clone(roots); len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, name := range queue[0].Uses {
				if !seen[name] {
					seen[name], queue = true, append(queue, s[name]...)
				}
			}
		}
	}
}

// readsAtLoad reports whether the test binary may read files before its tests
// start, when the testing package is not logging yet.
func (p *Project) readsAtLoad(pkg *Package) bool {
	return loadsData(p.files(slices.Concat(pkg.Files, pkg.TestFiles))) || slices.ContainsFunc(pkg.Linked, func(dir string) bool {
		return remember(p, "loads "+dir, func() bool { return loadsData(p.files(p.Packages[dir].Files)) })
	})
}

func loadsData(files []*golang.File) bool {
	var roots []*golang.Decl
	for _, file := range files {
		for _, line := range file.Imports {
			if name, importPath, _ := strings.Cut(line, " "); name == "_" && strings.Contains(importPath, ".") {
				return true // imported only for what it does at load
			}
		}
		for i := range file.Decls {
			if file.Decls[i].RunsAtLoad() {
				roots = append(roots, &file.Decls[i])
			}
		}
	}
	for d := range newScope(files).reach(roots...) {
		for _, call := range d.Calls {
			importPath, _ := golang.Qualified(call)
			if importPath != "" && importPath != "flag" && call != "os.Exit" && call != "os.Getenv" && !lo.HasKey(calmPackages, importPath) {
				return true
			}
		}
	}
	return false
}

func (p *Project) helpers(pkg *Package) scope {
	return remember(p, "helpers "+pkg.Dir, func() scope { return newScope(p.files(pkg.TestFiles)) })
}

var asserting = lazy.Regexp(`(?i)error|fatal|fail|panic|assert|require|expect|equal|check|must|test`)

// asserts reports whether a test, or a helper of it, calls anything that could make it fail.
func (p *Project) asserts(pkg *Package, test Test) bool {
	for d := range p.helpers(pkg).reach(test.Decl) {
		if slices.ContainsFunc(d.Calls, asserting().MatchString) {
			return true
		}
	}
	return strings.HasPrefix(test.Name(), "Example")
}

// mentions reports whether a package's tests use an imported name, or call a .Method.
func (p *Project) mentions(pkg *Package, use string) bool {
	return remember(p, "mentions "+use+" "+pkg.Dir, func() bool { return uses(p.files(pkg.TestFiles), use) })
}

func uses(files []*golang.File, names ...string) bool {
	return slices.ContainsFunc(files, func(file *golang.File) bool {
		return slices.ContainsFunc(file.Decls, func(d golang.Decl) bool { return lo.Some(d.Uses, names) || lo.Some(d.Calls, names) })
	})
}

// silencesTests reports whether TestMain itself may take the testing package's output away.
// Where only the code under test can have done that, the tests count as not run.
func (p *Project) silencesTests(pkg *Package) bool {
	helpers := p.helpers(pkg)
	for d := range helpers.reach(helpers["TestMain"]...) {
		if slices.Contains(d.Uses, "os.Stdout") {
			return true
		}
	}
	return false
}

// seesLines reports whether a process may have asked for line numbers, so that a function changes by being moved.
func (p *Project) seesLines(pkg *Package, in inputs) bool {
	untraced := func(names []string) bool {
		return slices.ContainsFunc(p.files(names), func(file *golang.File) bool {
			traced := file.OnSurface() && !file.Opaque
			return slices.ContainsFunc(file.Decls, func(d golang.Decl) bool { return (!traced || d.Kind != golang.Func) && len(d.Asks) > 0 })
		})
	}
	return in.Asked ||
		remember(p, "lines of tests "+pkg.Dir, func() bool { return untraced(pkg.TestFiles) }) ||
		slices.ContainsFunc(pkg.Linked, func(dir string) bool {
			return remember(p, "lines "+dir, func() bool { return untraced(p.Packages[dir].Files) })
		})
}

// runsUntraced reports whether TestMain may run the tree's code after the tests, when the profile is written already.
func (p *Project) runsUntraced(pkg *Package) bool {
	helpers := p.helpers(pkg)
	for d := range helpers.reach(helpers["TestMain"]...) {
		for _, call := range d.Calls {
			importPath, name := golang.Qualified(call)
			if lo.HasKey(p.Dirs(), importPath) || importPath == "" && call != ".Run" && helpers[name] == nil && !doc.IsPredeclared(call) {
				return true
			}
		}
	}
	return false
}
