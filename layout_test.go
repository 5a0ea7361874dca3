package recurve_test

import (
	"go/ast"
	"go/build"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
)

const module = "github.com/recurve-go/recurve/"

// library lists the public packages, each with those that it may import.
var library = map[string][]string{
	"controller": nil, "admission": nil, "claims": nil, "frontier": nil, "world/job": nil,
	"world":    {"world/job"},
	"actor":    {"world/job"},
	"fidelity": {"claims"},
	"sense":    {"claims", "world", "world/job", "frontier", "fidelity", "controller"},
	"explore":  {"claims", "world", "world/job", "sense"},
	".":        {"controller", "admission", "claims", "frontier", "world", "world/job", "actor", "fidelity", "sense", "explore"},
}

func isInternal(dir string) bool { return strings.Contains("/"+dir+"/", "/internal/") }

func ownImports(dir string) []string {
	return lo.FilterMap(lo.Must(build.ImportDir(dir, 0)).Imports, func(name string, _ int) (string, bool) {
		rest, own := strings.CutPrefix(name+"/", module)
		return path.Clean(rest), own
	})
}

func reached(from string, next func(string) []string) []string {
	all := []string{from}
	for i := 0; i < len(all); i++ {
		all = lo.Union(all, next(all[i]))
	}
	return all
}

func TestOnlyTheLibraryIsPublic(t *testing.T) {
	lo.Must0(filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if slices.Contains([]string{"internal", "testdata", "cmd", "examples"}, entry.Name()) || dir[0] == '.' {
			return fs.SkipDir
		}
		if _, err := build.ImportDir(dir, 0); err == nil && !lo.HasKey(library, dir) {
			t.Errorf("%s is public; move it under internal, or add it to the library", dir)
		}
		return nil
	}))
}

func TestTheLibraryImportsDownwards(t *testing.T) {
	for dir, allowed := range library {
		below := reached(dir, func(dir string) []string { return library[dir] })
		wrong := slices.Concat(lo.Without(ownImports(dir), allowed...), lo.Without(reached(dir, ownImports), below...))
		if wrong = slices.DeleteFunc(wrong, isInternal); len(wrong) > 0 {
			t.Errorf("%s imports %v, itself or through an internal package", dir, lo.Uniq(wrong))
		}
	}
}

func TestTheLibraryCanBeReadAndNamed(t *testing.T) {
	for dir := range library {
		set, found := token.NewFileSet(), lo.Must(build.ImportDir(dir, 0))
		parse := func(name string, _ int) *ast.File {
			return lo.Must(parser.ParseFile(set, filepath.Join(dir, name), nil, parser.ParseComments))
		}
		if examples := doc.Examples(lo.Map(found.XTestGoFiles, parse)...); found.Doc == "" || !lo.SomeBy(examples, func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s lacks a package comment, or an example that runs", dir)
		}
		internal := lo.Map(lo.Filter(found.Imports, func(name string, _ int) bool { return isInternal(name) }), func(name string, _ int) string { return path.Base(name) })
		for _, file := range lo.Map(found.GoFiles, parse) {
			ast.FileExports(file)
			ast.Inspect(file, func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.FuncDecl:
					return n.Recv == nil || lo.SomeBy(slices.Collect(ast.Preorder(n.Recv.List[0].Type)), isExported)
				case *ast.TypeSpec:
					return !n.Assign.IsValid() // an alias names it
				case *ast.BlockStmt, *ast.ValueSpec:
					return false
				case *ast.SelectorExpr:
					if from := n.X.(*ast.Ident).Name; slices.Contains(internal, from) {
						t.Errorf("%s: no user can name %s.%s", set.Position(n.Pos()), from, n.Sel)
					}
				}
				return true
			})
		}
	}
}

func isExported(node ast.Node) bool {
	name, ok := node.(*ast.Ident)
	return ok && name.IsExported()
}
