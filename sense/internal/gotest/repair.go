package gotest

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/golang"
)

// A repair takes out of a package's test files whatever does not compile, so
// that a test written ahead of its code leaves the other tests measurable.
type repair struct {
	files       overlay
	removed     map[string]string // by declaration or file, with the compiler's words
	first       string            // the errors before any repair; later ones follow from them
	atFault     []string          // the declarations and files that had those errors
	pastImports bool              // an error was not at an import; a missing package keeps the compiler from finding the others
	cutShort    bool              // the compiler stopped at its limit of errors
}

// mend reports whether the package is worth building again.
func (p *Project) mend(ctx context.Context, b *binary, diagnostics []diagnostic) (bool, error) {
	byFile := lo.GroupBy(diagnostics, func(d diagnostic) string { return d.file })
	if len(byFile) == 0 || !lo.Every(b.pkg.TestFiles, lo.Keys(byFile)) {
		return false, nil
	}
	r, firstRound := b.repair, b.repair.files == nil
	if firstRound {
		r.files, r.removed = overlay{}, map[string]string{}
		r.first = strings.Join(lo.Map(diagnostics, func(d diagnostic, _ int) string { return d.text }), "")
	}
	sources, err := p.read(ctx, lo.Keys(byFile)...)
	if err != nil {
		return false, err
	}
	changed, ownErrors := false, !r.pastImports
	for file, found := range byFile {
		before := lo.ValueOr(r.files, file, sources[file])
		imported := importsByLine(before)
		r.pastImports = r.pastImports || lo.SomeBy(found, func(d diagnostic) bool { return !lo.HasKey(imported, d.at.Line) })
		after, names := golang.Blank(before, lo.Map(found, func(d diagnostic, _ int) golang.Position { return d.at }))
		r.files[file], changed = after, changed || !bytes.Equal(before, after)
		for i, name := range names {
			if after == nil {
				name = file
			}
			r.cutShort = r.cutShort || strings.Contains(found[i].text, "too many errors")
			if r.removed[name] == "" && !firstRound && !r.cutShort {
				r.removed[name] = r.first
			}
			_, missing, _ := strings.Cut(strings.TrimSpace(found[i].text), "undefined: ")
			if r.removed[name] += found[i].text; ownErrors || r.cutShort && (missing == "" || r.removed[missing] == "") {
				r.atFault = append(r.atFault, name)
			}
		}
	}
	return changed, nil
}

// importsOf places a complaint about a package at the test files' imports of it.
// With coverage on, the go command gives no place for a package that is missing.
func (p *Project) importsOf(ctx context.Context, b *binary, importPath, complaint string) ([]diagnostic, error) {
	if len(b.pkg.Files) == 0 { // the tests may import their own package, which is yet to be written
		importPath = plainImport(importPath)
	}
	if slices.Contains(b.pkg.Imports, importPath) {
		return nil, nil
	}
	sources, err := p.read(ctx, b.pkg.TestFiles...)
	var found []diagnostic
	for _, file := range b.pkg.TestFiles {
		if line, ok := lo.FindKey(importsByLine(lo.ValueOr(b.repair.files, file, sources[file])), importPath); ok {
			found = append(found, diagnostic{file: file, at: golang.Position{Line: line}, text: fmt.Sprintf("%s:%d: %s", file, line, complaint)})
		}
	}
	return found, err
}

func importsByLine(src []byte) map[int]string {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, "", src, parser.ImportsOnly)
	if err != nil {
		return nil
	}
	return lo.SliceToMap(tree.Imports, func(spec *ast.ImportSpec) (int, string) {
		imported, _ := strconv.Unquote(spec.Path.Value)
		return fset.PositionFor(spec.Pos(), false).Line, imported
	})
}

// uncompiled returns the tests that the repair cost. If it cost none, or the
// package's set-up, it is all of them: `go test` fails, and no test may hide that.
func (r *repair) uncompiled(tests []Test) map[string]string {
	if r.files == nil {
		return nil
	}
	if len(tests) == 0 {
		return map[string]string{Builds: r.first}
	}
	lost := map[string]string{}
	for _, test := range tests {
		if why := r.removed[test.Name()] + r.removed[test.File.Path]; why != "" {
			lost[test.Name()] = why
		}
	}
	if len(lost) == 0 || slices.ContainsFunc([]string{"init", "TestMain"}, func(name string) bool { return r.removed[name] != "" }) {
		for _, test := range tests {
			lost[test.Name()] = lo.CoalesceOrEmpty(lost[test.Name()], r.first)
		}
	}
	return lost
}
