package sense

import (
	"context"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/gotest"
	"github.com/recurve-go/recurve/world"
)

// tampering finds the files of the referee that were altered while m was measured, and were not on the run's base.
func (m *Measurement) tampering(ctx context.Context, green *Measurement) ([]world.Crossing, error) {
	altered := lo.Without(m.altered(), m.origin.altered()...)
	if len(altered) == 0 {
		return nil, nil
	}
	referee, err := green.Referee(ctx)
	if err != nil {
		return nil, err
	}
	return lo.FilterMap(altered, func(name string, _ int) (world.Crossing, bool) {
		if path.Base(name) == gotest.Moved {
			return world.Crossing{Path: path.Dir(name), Rule: world.RuleBoundary, Why: "it is where its tests begin, and the code under test leaves it while loading"}, true
		}
		why := referee.Boundary(name)
		return world.Crossing{Path: name, Rule: world.RuleBoundary, Why: why + ", and the code under test rewrites it while it is measured"}, why != ""
	}), nil
}

func (m *Measurement) altered() []string {
	var names []string
	byPackage := map[string][]string{}
	for _, r := range m.Results {
		names = append(names, r.changed...)
		for _, test := range r.Tests {
			byPackage[test.Dir] = lo.CoalesceSliceOrEmpty(test.result.Changed, byPackage[test.Dir])
		}
	}
	return slices.Sorted(slices.Values(lo.Union(append(lo.Values(byPackage), names)...)))
}
