package jstest

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/javascript"
)

func isManifest(name string) bool { return path.Base(name) == "package.json" }

// A manifest is a package.json. Its methods accept nil.
type manifest struct {
	leaves []javascript.Leaf

	once  sync.Once
	start *script
}

var dependencyKeys = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

func (m *manifest) dependsOn(name string) bool {
	return m != nil && slices.ContainsFunc(m.leaves, func(l javascript.Leaf) bool {
		return len(l.Keys) == 2 && l.Keys[1] == name && slices.Contains(dependencyKeys, l.Keys[0])
	})
}

func (m *manifest) uses(tool Tool) bool { return m.dependsOn(tool.Package) || m.script(tool) != nil }

// A script is how a package starts a runner.
type script struct {
	env, options, paths []string
}

// script reads `test` or, if that starts something else, the first such script that it calls, or else the plainest.
func (m *manifest) script(tool Tool) *script {
	if m == nil {
		return nil
	}
	m.once.Do(func() {
		scripts := lo.Filter(m.leaves, func(l javascript.Leaf, _ int) bool {
			return len(l.Keys) == 2 && l.Under("scripts") && isTestScript(l.Keys[1])
		})
		test, _ := lo.Find(scripts, func(l javascript.Leaf) bool { return l.Keys[1] == "test" })
		first := slices.Concat([]string{"test"}, strings.Fields(test.Value), []string{"test:unit"})
		rank := func(l javascript.Leaf) int {
			return lo.Ternary(slices.Contains(first, l.Keys[1]), slices.Index(first, l.Keys[1]), len(first)+len(l.Keys[1]))
		}
		slices.SortStableFunc(scripts, func(a, b javascript.Leaf) int { return rank(a) - rank(b) })
		m.start = lo.CoalesceOrEmpty(lo.Map(scripts, func(l javascript.Leaf, _ int) *script { return readScript(tool, l.Value) })...)
	})
	return m.start
}

func isTestScript(name string) bool {
	return strings.HasPrefix(name, "test") || slices.Contains([]string{"unit", "vitest", "jest"}, name)
}
