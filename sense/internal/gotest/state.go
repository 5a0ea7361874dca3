package gotest

import (
	_ "embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/frontier/golang"
)

// To tell which package variables have changed, each package of a binary lists
// the addresses of its own, and a harness among the tests sums up all that they lead to.
const (
	spareVariable   = "RECURVE_SPARE"
	observeVariable = "RECURVE_OBSERVE"
	steadyMark      = "=== STEADY "
	settled         = "settled" // stands among the variables if nothing ran in the background, so that they could be read
)

//go:embed state.go.txt
var stateHarness string

// isSteady reports whether the variables were, where the test was spared or had ended, as at the start of the process.
func (s session) isSteady(test string, variables []string) bool {
	return lo.Every(s.steady[test], append([]string{settled}, variables...))
}

// variableLists returns a file for each package that an exposed binary links. Every traced build has them all, so that they share the build cache.
func (p *Project) variableLists() overlay {
	return remember(p, "variable lists", func() overlay {
		lists := overlay{}
		for _, pkg := range lo.PickByKeys(p.Packages, lo.Keys(p.exposed())) {
			for _, linked := range p.listable(pkg) {
				// No file of the tree has this name.
				name := "zzzzzzzz_" + cache.Key(p.keptSecret())[:12] + ".go"
				lists[path.Join(linked.Dir, name)] = variableList(linked.Dir, linked.Name, "code", p.files(linked.Files))
			}
		}
		return lists
	})
}

// listable leaves out a package that could embed the list.
func (p *Project) listable(pkg *Package) []*Package {
	linked := lo.Map(pkg.Linked, func(dir string, _ int) *Package { return p.Packages[dir] })
	return lo.Filter(linked, func(l *Package, _ int) bool {
		return len(l.Files) > 0 && !golang.Ignored(l.Dir) && len(l.Assets)+len(l.TestAssets) == 0
	})
}

// listName is both a list's name and its symbol, by which the harness reaches it with no import.
func listName(dir, part string) string { return "_recurveList" + cache.Key(dir, part)[:12] }

func declareList(name string) string {
	return fmt.Sprintf("\n//go:linkname %[1]s recurve.%[1]s\nvar %[1]s []interface{}", name)
}

func variableList(dir, packageName, part string, files []*golang.File) []byte {
	var pairs strings.Builder
	for _, file := range files {
		for _, d := range file.Decls {
			for _, name := range lo.Ternary(d.Kind == golang.Var, lo.Without(d.Names, "_"), nil) {
				fmt.Fprintf(&pairs, "%q, &%s,\n", variableID(dir, name), name)
			}
		}
	}
	return fmt.Appendf(nil, "package %s\n\nimport _ \"unsafe\"\n%s = []interface{}{\n%s}\n", packageName, declareList(listName(dir, part)), &pairs)
}

// stateFiles returns the harness of an exposed package, and the lists of its test files' variables.
func (p *Project) stateFiles(pkg *Package) overlay {
	files, lists, declarations := overlay{}, []string{}, ""
	external, internal := lo.FilterReject(p.files(pkg.TestFiles), func(f *golang.File, _ int) bool { return strings.HasSuffix(f.Package, "_test") })
	name := strings.TrimSuffix(lo.CoalesceOrEmpty(pkg.Name, slices.Concat(internal, external)[0].Package), "_test")
	if len(internal) > 0 {
		files[path.Join(pkg.Dir, "zzzzzzzz_recurve_internal_test.go")] = variableList(pkg.Dir, name, "internal", internal)
		lists = append(lists, listName(pkg.Dir, "internal"))
	}
	for _, linked := range p.listable(pkg) {
		lists = append(lists, listName(linked.Dir, "code"))
	}
	for _, list := range lists {
		declarations += declareList(list) + "\n"
	}
	files[path.Join(pkg.Dir, "zzzzzzzz_recurve_external_test.go")] = variableList(pkg.Dir, name+"_test", "external", external)
	lists = append(lists, listName(pkg.Dir, "external"))

	known := p.knownTypes(pkg)
	entries := lo.Map(slices.Sorted(maps.Keys(known)), func(key string, _ int) string { return fmt.Sprintf("%q: %t,\n", key, known[key]) })
	files[path.Join(pkg.Dir, "zzzzzzzz_recurve_state_test.go")] = []byte(strings.NewReplacer(
		"$PACKAGE", name, "$DECLARATIONS", declarations, "$LISTS", strings.Join(lists, ", "), "$KNOWN", strings.Join(entries, ""),
		"$SPARE", spareVariable, "$OBSERVE", observeVariable, "$MARK", steadyMark, "$SETTLED", settled,
	).Replace(stateHarness))
	return files
}

// knownTypes is true for the packages whose methods are calm or traced, and false for the types in them that have others.
func (p *Project) knownTypes(pkg *Package) map[string]bool {
	known := lo.MapValues(calmPackages, func(struct{}, string) bool { return true })
	known["regexp/syntax"], known["internal/sync"] = true, true
	for _, dir := range lo.Reject(pkg.Linked, func(dir string, _ int) bool { return golang.Ignored(dir) }) {
		linked := p.Packages[dir]
		known[linked.ImportPath] = true
		for _, file := range p.files(slices.Concat(linked.Files, lo.Ternary(linked == pkg, pkg.TestFiles, nil))) {
			for _, d := range file.Decls {
				if d.Receiver != "" && !file.OnSurface() {
					known[linked.ImportPath+"."+d.Receiver] = false
				}
			}
		}
	}
	return known
}
