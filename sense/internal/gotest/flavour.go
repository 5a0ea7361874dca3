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
	const count = "testing.AllocsPerRun"
	counts := func(dir string) bool {
		return remember(p, "counts "+dir, func() bool { return uses(p.files(p.Packages[dir].Files), count) })
	}
	own := strings.Contains(p.toolchain.GOFLAGS, "-gcflags") ||
		lo.SomeBy(packages, func(pkg *Package) bool { return p.mentions(pkg, count) || lo.SomeBy(pkg.Linked, counts) })
	return lo.Ternary(own, "", "-l -dwarf=false")
}

func plain(secret string) flavour {
	return flavour{name: "plain", secret: secret, flags: func(*Module, []*Package) []string { return nil }}
}
