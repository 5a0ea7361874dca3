package gotest

import (
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
)

// A test that shares state can run code among the others that it does not run alone.
// Where an isolated test runs that code too, no trace tells, so names have to.

// inCompany returns all that the tests which are not isolated could run.
func (p *Project) inCompany(t *task) inputs {
	var roots []*golang.Decl
	for name, e := range t.record.Tests {
		if !e.Isolated {
			roots = append(roots, p.helpers(t.pkg)[name]...)
		}
	}
	if len(roots) == 0 {
		return inputs{}
	}
	names := scope{}
	for _, dir := range t.pkg.Linked {
		linked := p.Packages[dir]
		for name, decls := range newScope(p.files(slices.Concat(linked.Files, lo.Ternary(dir == t.pkg.Dir, linked.TestFiles, nil)))) {
			names[name], names[linked.ImportPath+"."+name] = append(names[name], decls...), decls
			// These can leave a function where a test finds it.
			roots = append(roots, lo.Filter(decls, func(d *golang.Decl, _ int) bool { return d.RunsAtLoad() })...)
		}
	}
	reached := lo.Keyify(slices.Collect(names.reach(roots...)))
	return inputs{Trace: frontier.Trace{Points: lo.FilterMap(p.Surface.Functions, func(f golang.Function, i int) (int32, bool) {
		return int32(i), lo.HasKey(reached, f.Decl)
	})}}
}
