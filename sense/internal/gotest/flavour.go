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
		flags := []string{"-cover"}
		// With -coverpkg, each package is also compiled without its tests.
		if lo.SomeBy(packages, func(pkg *Package) bool { return len(pkg.Linked) > 1 }) {
			flags = append(flags, "-coverpkg="+m.wholeTree())
		}
		if quick := p.quickly(); quick != "" {
			flags = append(flags, "-gcflags="+m.wholeTree()+"="+quick)
		}
		return flags
	}}
}

// quickly returns the compiler's flags that save a quarter of its time, unless the
// user has chosen others. Counts of allocations need inlining.
func (p *Project) quickly() string {
	return remember(p, "quickly", func() string {
		own := strings.Contains(p.toolchain.GOFLAGS, "-gcflags") || uses(lo.Values(p.Source), "testing.AllocsPerRun")
		return lo.Ternary(own, "", "-l -dwarf=false")
	})
}

func plain(secret string) flavour {
	return flavour{name: "plain", secret: secret, flags: func(*Module, []*Package) []string { return nil }}
}
