package runner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

// A Roll is every test of a tree.
type Roll map[Unit][]Test

// Units lists the units in order.
func (r Roll) Units() []Unit {
	return slices.SortedFunc(maps.Keys(r), func(a, b Unit) int { return cmp.Or(cmp.Compare(a.Runner, b.Runner), cmp.Compare(a.Path, b.Path)) })
}

// In reports whether the selector reaches the unit.
func (u Unit) In(s claims.Selector) bool { return u.Runner == s.Runner && s.InPackage(u.Path) }

// In reports whether the selector names the test, or subtests of it.
func (t Test) In(s claims.Selector) bool { return t.Unit.In(s) && s.Reaches(t.Name) }

// Named lists the tests that a selector names.
func (r Roll) Named(s claims.Selector) []Test {
	units := []Unit{{s.Runner, s.Dir}}
	if s.Below && (s.Runner == "" || !lo.HasKey(r, units[0])) { // nothing lies below a file
		units = r.Units()
	}
	return lo.FlatMap(units, func(unit Unit, _ int) []Test {
		return lo.Filter(r[unit], func(t Test, _ int) bool { return t.In(s) })
	})
}
