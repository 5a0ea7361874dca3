package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

func (p *Project) list(ctx context.Context) error {
	slot := fmt.Sprint("go-list-", p.bench.Unsealed)
	var known struct {
		Key     string
		Modules []*Module
	}
	if key := p.listKey(); p.bench.Cache.Get(slot, &known) && known.Key == key {
		p.Modules = known.Modules
	} else {
		lasting, err := p.listModules(ctx)
		if err != nil {
			return err
		}
		if known.Key, known.Modules = key, p.Modules; lasting {
			p.bench.Cache.Put(slot, known)
		}
	}
	for _, m := range p.Modules {
		for _, pkg := range m.Packages {
			if pkg.Matched || p.Packages[pkg.Dir] == nil {
				p.Packages[pkg.Dir] = pkg
			}
		}
	}
	return nil
}

// listModules reports whether the answer will last: a failed download may work next time.
func (p *Project) listModules(ctx context.Context) (lasting bool, err error) {
	p.bench.Progress("listing packages", 0, 0)
	for _, f := range p.bench.Files {
		if isModuleFile(f) {
			m := &Module{Dir: path.Dir(f.Path), Dirs: map[string]string{}}
			if m.Alone, err = p.outsideWorkspace(ctx, m.Dir); err != nil {
				return false, err
			}
			p.Modules = append(p.Modules, m)
		}
	}
	whole := make([]bool, len(p.Modules))
	var group errgroup.Group
	for i, m := range p.Modules {
		group.Go(func() (err error) {
			whole[i], err = p.listModule(ctx, m)
			return err
		})
	}
	err = group.Wait()
	return !slices.Contains(whole, false), err
}

func (p *Project) outsideWorkspace(ctx context.Context, module string) (bool, error) {
	dir := module
	for ; !p.file(path.Join(dir, "go.work")).Exists(); dir = path.Dir(dir) {
		if dir == "." {
			return false, nil
		}
	}
	name := path.Join(dir, "go.work")
	contents, err := p.read(ctx, name)
	work, parseErr := modfile.ParseWork(name, contents[name], nil) // the go command reports a bad one
	return parseErr == nil && !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(dir, use.Path) == module }), err
}

// A listed package is the part of `go list -json` that recurve reads.
type listed struct {
	Dir, ImportPath, Name, ForTest                               string
	Standard, DepOnly                                            bool
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, InvalidGoFiles []string
	CFiles, CXXFiles, MFiles, HFiles, SFiles, SysoFiles          []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles                  []string
	Imports, TestImports, XTestImports                           []string
	Error                                                        *struct{ Err string }
}

const listedFields = "Dir,ImportPath,Name,ForTest,Standard,DepOnly,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,InvalidGoFiles," +
	"CFiles,CXXFiles,MFiles,HFiles,SFiles,SysoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Imports,TestImports,XTestImports,Error"

func (p *Project) listModule(ctx context.Context, m *Module) (whole bool, err error) {
	result, output, err := p.compile(ctx, m, job.Job{}, "list", "-e", "-deps", "-test", "-buildvcs=false", "-json="+listedFields, "./...")
	if err != nil {
		return false, err
	}
	// Notes about downloads come before the first package.
	all, whole := map[string]*listed{}, true
	decoder := json.NewDecoder(bytes.NewReader(output[max(0, bytes.Index(output, []byte("{\n"))):]))
	for l := new(listed); decoder.Decode(l) == nil; l = new(listed) {
		whole = whole && (l.Error == nil || l.Dir != "")
		name := plainImport(l.ImportPath)
		generated := strings.HasSuffix(name, ".test") && l.Name == "main" || l.ForTest != "" && (name == l.ForTest || name == l.ForTest+"_test")
		if !l.Standard && !generated && (all[name] == nil || l.ForTest == "") {
			l.ImportPath, all[name] = name, l
		}
	}
	if !result.OK() {
		m.Error = fmt.Sprintf("the go command cannot load the module in %s (%s):\n%s", m.Dir, result.Ending(), text.Shorten(result.Output, 2000))
		m.Packages = p.guessPackages(m)
		return false, nil
	}
	for _, l := range all {
		if dir, ok := p.inTree(l.Dir); ok {
			m.Dirs[l.ImportPath] = dir
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Dirs)) {
		m.Packages = append(m.Packages, p.newPackage(m, all[name], all))
	}
	return whole, nil
}

// plainImport drops the note with which `go list` marks a package rebuilt for a test.
func plainImport(name string) string {
	name, _, _ = strings.Cut(name, " [")
	return name
}

func (p *Project) newPackage(m *Module, l *listed, all map[string]*listed) *Package {
	dir := m.Dirs[l.ImportPath]
	paths := func(lists ...[]string) []string {
		return lo.Uniq(lo.Map(slices.Concat(lists...), func(name string, _ int) string { return path.Join(dir, name) }))
	}
	imports := func(lists ...[]string) []string {
		return lo.Uniq(lo.Map(slices.Concat(lists...), func(name string, _ int) string { return plainImport(name) }))
	}
	invalidTests, invalid := lo.FilterReject(l.InvalidGoFiles, func(name string, _ int) bool { return strings.HasSuffix(name, "_test.go") })
	pkg := &Package{
		Dir: dir, ImportPath: l.ImportPath, Name: l.Name, Module: m.Dir, Matched: !l.DepOnly && p.moduleOf(dir) == m,
		Files: paths(l.GoFiles, l.CgoFiles, invalid), TestFiles: paths(l.TestGoFiles, l.XTestGoFiles, invalidTests),
		Assets:     paths(l.CFiles, l.CXXFiles, l.MFiles, l.HFiles, l.SFiles, l.SysoFiles, l.EmbedFiles),
		TestAssets: paths(l.TestEmbedFiles, l.XTestEmbedFiles),
		Imports:    imports(l.Imports), TestImports: imports(l.TestImports, l.XTestImports),
	}
	seen := map[*listed]bool{nil: true}
	for queue := append([]string{l.ImportPath}, pkg.TestImports...); len(queue) > 0; queue = queue[1:] {
		dep := all[plainImport(queue[0])]
		if seen[dep] {
			continue
		}
		seen[dep], queue, pkg.Cgo = true, append(queue, dep.Imports...), pkg.Cgo || len(dep.CgoFiles) > 0
		if dir, ok := m.Dirs[dep.ImportPath]; ok {
			pkg.Linked = append(pkg.Linked, dir)
		} else if dep.Dir != "" && !strings.HasPrefix(dep.Dir, p.toolchain.GOMODCACHE) {
			pkg.Outside = append(pkg.Outside, dep.Dir)
		}
	}
	slices.Sort(pkg.Linked)
	return pkg
}

// guessPackages keeps a module that does not load on the roll, so that its tests are BROKEN rather than gone.
func (p *Project) guessPackages(m *Module) []*Package {
	var packages []*Package
	for dir, names := range lo.GroupBy(slices.Sorted(maps.Keys(p.Source)), path.Dir) {
		if p.moduleOf(dir) == m {
			pkg := &Package{Dir: dir, ImportPath: dir, Module: m.Dir, Matched: true, Linked: []string{dir}}
			pkg.TestFiles, pkg.Files = lo.FilterReject(names, func(name string, _ int) bool { return p.Source[name].IsTest() })
			packages = append(packages, pkg)
		}
	}
	return packages
}
