package engine

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// Role adds to the kit's, which goes by names, the helpers that only their source gives away.
func (p *project) Role(name string) runner.Role {
	if p.helpers[name] {
		return runner.Support
	}
	return p.Harness.Role(name)
}

// findHelpers finds the modules that look made for tests, and that the product does not import.
func (p *project) findHelpers() {
	code := lo.PickBy(p.sources, func(name string, _ *Source) bool { return p.roles[name] == runner.Source })
	p.helpers = lo.MapValues(lo.PickBy(code, func(_ string, s *Source) bool { return s.Helper }), func(*Source, string) bool { return true })
	for before := -1; len(p.helpers) > 0 && len(p.helpers) != before; {
		before = len(p.helpers)
		imported := lo.Keyify(lo.FlatMap(lo.Values(lo.OmitByKeys(code, lo.Keys(p.helpers))), func(s *Source, _ int) []string { return s.Imports }))
		p.helpers = lo.OmitBy(p.helpers, func(name string, _ bool) bool { return lo.HasKey(imported, moduleName(name)) })
	}
}

// reachesHelpers finds where one of the files imports a helper, which it could then patch.
// Imports are bare names, so one that a module of the product also has is let through.
func (p *project) reachesHelpers(s *Source, files map[string][]byte, name string) (found []fidelity.Finding) {
	for _, helper := range slices.Sorted(maps.Keys(p.helpers)) {
		module := moduleName(helper)
		namesake := func(other string) bool { return other != helper && moduleName(other) == module }
		if slices.Contains(s.Imports, module) && !slices.ContainsFunc(slices.Concat(p.files(runner.Source), lo.Keys(files)), namesake) {
			before, _, _ := bytes.Cut(files[name], []byte(module))
			found = append(found, fidelity.Finding{
				Line: 1 + bytes.Count(before, []byte("\n")), Rule: fidelity.TestDetection, Why: "it imports " + helper + ", which serves only the tests",
			})
		}
	}
	return found
}

// modulePath is what an import names to reach a file.
func modulePath(file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return lo.Ternary(path.Base(stem) == "__init__" || path.Base(stem) == "index", path.Dir(file), stem)
}

func moduleName(file string) string { return path.Base(modulePath(file)) }
