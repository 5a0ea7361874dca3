package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
)

// Blank overwrites with spaces each declaration or import that has a fault, so
// that every other line keeps its number. It returns, for each fault, the name
// of the declaration that it was in. Nothing is left of a file that does not parse.
func Blank(src []byte, faults []Position) (_ []byte, names []string) {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, "", src, parser.ParseComments|parser.SkipObjectResolution)
	names = make([]string, len(faults))
	if err != nil {
		return nil, names
	}
	file, out := fset.File(tree.Pos()), bytes.Clone(src)
	wipe := func(from, to token.Pos) {
		for i := file.Offset(from); i < file.Offset(to); i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	for i, fault := range faults {
		holds := func(node ast.Node) bool {
			return file.PositionFor(node.Pos(), false).Line <= fault.Line && fault.Line <= file.PositionFor(node.End(), false).Line
		}
		for _, decl := range tree.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				if holds(d) {
					wipe(withDoc(d, d.Doc), d.End())
					names[i] = (&Decl{Names: []string{d.Name.Name}, Receiver: receiver(d)}).Name()
				}
			case *ast.GenDecl:
				if d.Tok == token.IMPORT && d.Lparen.IsValid() {
					if j := slices.IndexFunc(d.Specs, func(s ast.Spec) bool { return holds(s) }); j >= 0 {
						wipe(d.Specs[j].Pos(), d.Specs[j].End())
					}
				} else if holds(d) || d.Doc != nil && holds(d.Doc) {
					wipe(withDoc(d, d.Doc), d.End())
				}
			}
		}
	}
	return out, names
}

func withDoc(decl ast.Decl, doc *ast.CommentGroup) token.Pos {
	if doc != nil {
		return doc.Pos()
	}
	return decl.Pos()
}

// Remove deletes top-level functions, with their comments and with the imports that only they used.
func Remove(src []byte, functions []string) ([]byte, error) {
	from := decorator.NewDecorator(token.NewFileSet())
	tree, err := from.Parse(src)
	if err != nil {
		return nil, err
	}
	source := from.Ast.Nodes[tree].(*ast.File)
	before := qualifiers(source)
	gone := func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv == nil && slices.Contains(functions, fn.Name.Name)
	}
	source.Decls = slices.DeleteFunc(source.Decls, gone)
	after := qualifiers(source)
	tree.Decls = slices.DeleteFunc(tree.Decls, func(decl dst.Decl) bool {
		group, ok := decl.(*dst.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			return gone(from.Ast.Nodes[decl].(ast.Decl))
		}
		group.Specs = slices.DeleteFunc(group.Specs, func(spec dst.Spec) bool {
			name := importName(from.Ast.Nodes[spec].(*ast.ImportSpec))
			return before[name] && !after[name]
		})
		return len(group.Specs) == 0
	})
	var out bytes.Buffer
	err = decorator.Fprint(&out, tree)
	return out.Bytes(), err
}
