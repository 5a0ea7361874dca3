package gotest

import (
	"strings"

	"github.com/samber/lo"
)

// A flavour is one way to build test binaries.
type flavour struct {
	name    string
	traced  bool
	flags   func(*Module, []*Package) []string
	overlay overlay
	secret  string
}

func (p *Project) traced() flavour {
	return flavour{name: "traced", traced: true, secret: p.keptSecret(), flags: func(m *Module, packages []*Package) []string {
		flags, quick := []string{"-cover"}, p.quickly(packages)
		// With -coverpkg, each package is also compiled without its tests.
		if linkOthers(packages) {
			flags = append(flags, "-coverpkg="+m.wholeTree())
		}
		if p.splits(packages) {
			goFlag, compilerFlag := p.splitFlags()
			flags, quick = append(flags, goFlag), quick+" "+compilerFlag
		}
		if quick != "" {
			flags = append(flags, "-gcflags="+m.wholeTree()+"="+quick)
		}
		return flags
	}}
}

func linkOthers(packages []*Package) bool {
	return lo.SomeBy(packages, func(pkg *Package) bool { return len(pkg.Linked) > 1 })
}

// quickly returns the compiler's flags that save a quarter of its time, unless the
// user has chosen others. Counts of allocations need inlining.
func (p *Project) quickly(packages []*Package) string {
	own := strings.Contains(p.toolchain.GOFLAGS, "-gcflags") || p.anyNames(packages, "testing.AllocsPerRun")
	return lo.Ternary(own, "", "-l -dwarf=false")
}

// anyNames reports whether the tree's code in the packages' test binaries uses an imported name, or calls a .Method.
func (p *Project) anyNames(packages []*Package, name string) bool {
	names := func(dir string) bool {
		return remember(p, "names "+name+" "+dir, func() bool { return uses(p.files(p.Packages[dir].Files), name) })
	}
	return lo.SomeBy(packages, func(pkg *Package) bool { return p.mentions(pkg, name) || lo.SomeBy(pkg.Linked, names) })
}

func plain(secret string) flavour {
	return flavour{name: "plain", secret: secret, flags: func(*Module, []*Package) []string { return nil }}
}
