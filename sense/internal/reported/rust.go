package reported

import (
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/outline"
)

var (
	bareCall    = lazy.Regexp(`(?:^|[^\w.:])(\w+)\s*\(`)
	assertMacro = lazy.Regexp(`macro_rules!\s*(assert(_eq|_ne)?|panic)\b|\bas\s+assert(_eq|_ne)?\b`)
)

// beyondNewTests guards the tests that Rust keeps in the product's own files.
// It says how a revision does more to them than add some, or "".
func beyondNewTests(r fidelity.Revision) string {
	was, now := outline.Read(r.Path, string(r.Old)), outline.Read(r.Path, string(r.New))
	before, after := testCode(was), testCode(now)
	hashes := lo.CountValuesBy(after, func(d outline.Function) string { return now.Hash(d.Top, d.End) })
	used := map[string]bool{}
	for _, d := range before {
		if hashes[was.Hash(d.Top, d.End)]--; hashes[was.Hash(d.Top, d.End)] < 0 {
			return "it changes or removes the test code " + d.Name + ", and only new tests may be added"
		}
		for line := d.Start; line <= d.End; line++ {
			for _, call := range bareCall().FindAllStringSubmatch(was.Line(line), -1) {
				used[d.Owner+"."+call[1]] = true
			}
		}
	}
	for _, d := range after {
		if hashes[now.Hash(d.Top, d.End)] > 0 && used[d.Owner+"."+d.Name] {
			return "it redefines " + d.Name + ", which the existing tests rely on"
		}
	}
	if len(assertMacro().FindAll(r.New, -1)) > len(assertMacro().FindAll(r.Old, -1)) {
		return "it redefines a macro that tests assert with"
	}
	return ""
}

func testCode(file *outline.File) []outline.Function {
	return lo.Filter(file.Functions, func(d outline.Function, _ int) bool { return d.Test })
}
