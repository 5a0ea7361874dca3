// Package javascript reads JavaScript and TypeScript source for recurve: the
// surface, probes and mutants, and what a file of tests declares. The parser is esbuild's.
package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// IsSource reports whether the file holds JavaScript or TypeScript that can run.
func IsSource(name string) bool {
	switch ext := path.Ext(name); ext {
	case ".js", ".mjs", ".cjs", ".jsx", ".tsx":
		return true
	case ".ts", ".mts", ".cts":
		return !strings.HasSuffix(name, ".d"+ext)
	}
	return false
}

func isTyped(name string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
}

// An Import is a module that a file loads by a constant name.
type Import struct {
	From string
	Line int
}

var generated = lazy.Regexp(`(?is)@generated\b|generated\b.*do not (edit|modify)`)

// Generated reports whether a comment above the code says that a program wrote it.
func (s *Source) Generated() bool {
	return slices.ContainsFunc(s.comments, func(c token) bool {
		return (len(s.tokens) == 0 || c.start < s.tokens[0].start) && generated().MatchString(c.text)
	})
}

// Imports lists what the file imports or requires.
func (s *Source) Imports() []Import {
	all := lo.FilterMap(s.tree.ImportRecords, func(r ast.ImportRecord, _ int) (Import, bool) {
		return Import{r.Path.Text, s.line(at(r.Range.Loc))}, !r.SourceIndex.IsValid() // the parser's own helpers have one
	})
	expressions(s.top, func(e js.Expr) bool {
		if from, ok := s.required(e); ok {
			all = append(all, Import{From: from, Line: s.line(at(e.Loc))})
		}
		return true
	})
	return all
}

// required reads require("name") and import("name").
func (s *Source) required(e js.Expr) (string, bool) {
	switch call := e.Data.(type) {
	case *js.ECall:
		if len(call.Args) == 1 && s.dotted(call.Target) == "require" {
			return constant(call.Args[0])
		}
	case *js.EImportCall:
		return constant(call.Expr)
	}
	return "", false
}

// importedBy lists the names that a statement takes, each with its name in the module.
func importedBy(stmt *js.SImport) []js.ClauseItem {
	items := slices.Clip(lo.FromPtr(stmt.Items))
	if stmt.DefaultName != nil {
		items = append(items, js.ClauseItem{Alias: "default", Name: *stmt.DefaultName})
	}
	if stmt.StarNameLoc != nil {
		items = append(items, js.ClauseItem{Alias: "*", Name: ast.LocRef{Ref: stmt.NamespaceRef}})
	}
	return items
}

func (s *Source) origin(stmt *js.SImport) string {
	return s.tree.ImportRecords[stmt.ImportRecordIndex].Path.Text
}
