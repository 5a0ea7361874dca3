package engine

import (
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/runner"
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

func moduleName(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return lo.Ternary(name == "__init__" || name == "index", path.Base(path.Dir(file)), name)
}
