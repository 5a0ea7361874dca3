package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// imports resolves the qualifiers of one file, without type information.
type imports struct {
	paths map[string]string // by the name that the file uses
	// unseen holds the imports whose uses cannot be told: dot imports, and
	// packages whose name does not follow from their path.
	unseen []string
}

func importOf(spec *ast.ImportSpec) (name, path string) {
	path, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	return name, path
}

var versionOrAffix = lazy.Regexp(`[/.]v\d+$|[.-]go$`)

// importName is the name that a file knows an import by, if the package follows convention.
func importName(spec *ast.ImportSpec) string {
	name, importPath := importOf(spec)
	if name != "" {
		return name
	}
	return strings.TrimPrefix(path.Base(versionOrAffix().ReplaceAllString(importPath, "")), "go-")
}

// qualifiers returns every name that stands before a dot, but for those that the parser found declared.
func qualifiers(tree *ast.File) map[string]bool {
	found := map[string]bool{}
	for node := range ast.Preorder(tree) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				found[name.Name] = true
			}
		}
	}
	return found
}

func newImports(tree *ast.File) imports {
	in, used := imports{paths: map[string]string{}}, qualifiers(tree)
	for _, spec := range tree.Imports {
		_, importPath := importOf(spec)
		if name := importName(spec); used[name] {
			in.paths[name] = importPath
		} else if name != "_" {
			in.unseen = append(in.unseen, importPath+".*")
		}
	}
	return in
}

// Qualified splits an entry of [Decl.Uses] or [Decl.Calls]. The path is empty for a name that is not imported.
func Qualified(use string) (importPath, name string) {
	dot := strings.LastIndexByte(use, '.')
	return use[:max(dot, 0)], use[dot+1:]
}

// Spawn stands in [Decl.Uses] for a go statement.
const Spawn = "go"

func (in imports) name(expr ast.Expr) string {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		if x, ok := e.X.(*ast.Ident); ok {
			return in.paths[x.Name] + "." + e.Sel.Name
		}
		return "." + e.Sel.Name
	case *ast.IndexExpr:
		return in.name(e.X)
	case *ast.IndexListExpr:
		return in.name(e.X)
	}
	return ""
}

var askingForLines = []string{"runtime.Caller", "runtime.Callers", "runtime.Stack", "runtime/debug.Stack", "log.Lshortfile", "log.Llongfile", ".FileLine"}

// inspect fills in what a declaration mentions, calls and branches on.
func (in imports) inspect(decl ast.Node, d *Decl, position func(token.Pos) Position) {
	d.Uses, d.Calls = slices.Clone(in.unseen), slices.Clone(in.unseen)
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			d.Uses = append(d.Uses, n.Name)
		case *ast.SelectorExpr:
			name := in.name(n)
			if name[0] != '.' {
				d.Uses = append(d.Uses, name)
			}
			if slices.Contains(askingForLines, name) {
				d.Asks = append(d.Asks, position(n.Pos()).Line)
			}
			ast.Inspect(n.X, visit)
			return false
		case *ast.CallExpr:
			if name := in.name(n.Fun); name != "" {
				d.Calls = append(d.Calls, name)
			}
		case *ast.GoStmt:
			d.Uses = append(d.Uses, Spawn)
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.CaseClause, *ast.CommClause:
			d.Branches++
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				d.Branches++
			}
		}
		return true
	}
	ast.Inspect(decl, visit)
	d.Uses, d.Calls = distinct(d.Uses), distinct(d.Calls)
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}
