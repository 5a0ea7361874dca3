package sense

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// tampering finds the files of the referee that were altered while m was measured, and were not on the run's base.
func (m *Measurement) tampering(ctx context.Context, green *Measurement) ([]world.Crossing, error) {
	altered := lo.Without(m.altered(), m.origin.altered()...)
	made := lo.Reject(m.suspects, func(c world.Crossing, _ int) bool {
		return slices.ContainsFunc(m.origin.suspects, func(old world.Crossing) bool { return old.Path == c.Path && old.Why == c.Why })
	})
	referee, err := green.Referee(ctx)
	if err != nil {
		return nil, err
	}
	return append(made, lo.FilterMap(altered, func(name string, _ int) (world.Crossing, bool) {
		if path.Base(name) == gotest.Moved {
			return world.Crossing{Path: path.Dir(name), Rule: world.RuleBoundary, Why: "it is where its tests begin, and the code under test leaves it while loading"}, true
		}
		why := referee.Boundary(name)
		return world.Crossing{Path: name, Rule: world.RuleBoundary, Why: why + ", and the code under test rewrites it while it is measured"}, why != ""
	})...), nil
}

func (m *Measurement) altered() []string {
	var names []string
	byUnit := map[runner.Unit][]string{}
	for _, r := range m.Results {
		names = append(names, r.changed...)
		for _, test := range r.Tests {
			byUnit[test.Unit] = lo.CoalesceSliceOrEmpty(test.result.Changed, byUnit[test.Unit])
		}
	}
	return slices.Sorted(slices.Values(lo.Union(append(lo.Values(byUnit), names)...)))
}

// suspectSetup holds what `setup` has made to the scan, since a candidate can steer it through go:generate and the like.
func (m *Measurement) suspectSetup() []world.Crossing {
	const why = ", and `setup` now makes it"
	var crossings []world.Crossing
	for name, source := range m.bench.Made() {
		_ = filepath.WalkDir(source, func(file string, entry fs.DirEntry, err error) error {
			name := name + filepath.ToSlash(file[len(source):])
			switch base := path.Base(name); {
			case err != nil || base == "node_modules" || base == "vendor" || base[0] == '.':
				return lo.Ternary(entry != nil && entry.IsDir(), fs.SkipDir, nil)
			case base == "go.work" || base == "go.mod" || !entry.IsDir() && fixture.IsTestData(name):
				crossings = append(crossings, world.Crossing{Path: name, Rule: world.RuleBoundary, Why: "it bears on the tests" + why})
			case path.Ext(base) == ".go" && entry.Type().IsRegular():
				content, _ := os.ReadFile(file)
				for _, f := range (fidelity.Scanner{}).Scan([]fidelity.Revision{{Path: name, New: content}}) {
					crossings = append(crossings, world.Crossing{Path: name, Line: f.Line, Rule: f.Rule, Why: f.Why + why})
				}
			}
			return nil
		})
	}
	return crossings
}
