// Package golang reads Go source for recurve: the surface, what each
// declaration mentions, coverage profiles, and mutants.
package golang

import (
	"bytes"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
)

// A File is all that recurve needs to know of one source file, without its syntax tree.
type File struct {
	Path      string
	Blob      string // the id of its content
	Package   string
	Error     string // why it does not parse
	Generated bool
	Nolint    bool // it silences a linter somewhere
	Marked    bool // it starts with [ByteOrderMark]
	Opaque    bool // cgo or //line: positions and bodies cannot be taken at face value

	Header      string   // a hash of what the go command reads to load the package
	Shape       string   // a hash of all but function bodies and plain comments
	Constraints []string // the directives above the package clause
	Imports     []string // each is "name path"; the name is empty unless it is written
	Decls       []Decl
}

// ByteOrderMark is what some editors put at the start of a file.
const ByteOrderMark = "\uFEFF"

// IsTest reports whether the file is compiled only into tests.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// A Kind is a sort of top-level declaration.
type Kind uint8

// The kinds.
const (
	Func Kind = iota
	Var
	Other // a type or a constant
)

// A Decl is a top-level declaration other than an import.
type Decl struct {
	Kind     Kind
	Names    []string // what it declares
	Receiver string
	Test     bool // `go test` runs it: a test, a fuzz target, or an example with output
	Literal  bool // it is a variable with a function literal, which is no point

	Start, End Position
	Text       string // a hash of its exact source, with its doc comment
	Body       string // a hash of a function's body, blind to comments and layout; empty if it has none
	Branches   int

	Uses  []string // the identifiers that it mentions; imported ones as path.Name
	Calls []string // the same for what it calls; a method is .Name
	// Asks are the lines on which it may ask the runtime for line numbers.
	Asks []int
}

// A Position counts lines and bytes from 1, and ignores //line directives.
type Position struct{ Line, Column int }

func (p Position) before(q Position) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Column < q.Column
}

// Name is Function or Type.Method.
func (d *Decl) Name() string {
	name := strings.Join(d.Names, ",")
	if d.Receiver != "" {
		return d.Receiver + "." + name
	}
	return name
}

// RunsAtLoad reports whether a test binary runs the declaration before any test.
func (d *Decl) RunsAtLoad() bool {
	return d.Kind == Var || d.Kind == Func && !d.Test && (d.Name() == "init" || d.Name() == "TestMain")
}

// Parse reads one file. Of a file with syntax errors it keeps what it can.
func Parse(path, blob string, src []byte) *File {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	r := reader{File: &File{Path: path, Blob: blob, Package: tree.Name.Name, Generated: ast.IsGenerated(tree)}, src: src}
	r.Marked = bytes.HasPrefix(src, []byte(ByteOrderMark))
	fset.Iterate(func(f *token.File) bool { r.tokens = f; return false })
	if err != nil {
		r.Error = err.Error()
	}
	for _, spec := range tree.Imports {
		name, path := importOf(spec)
		r.Imports = append(r.Imports, name+" "+path)
		r.Opaque = r.Opaque || path == "C"
	}
	r.imported = newImports(tree)
	if r.IsTest() && err == nil {
		r.examples = doc.Examples(tree)
	}
	for _, decl := range tree.Decls {
		r.add(decl)
	}
	r.summarise(tree)
	return r.File
}

type reader struct {
	*File
	src      []byte
	tokens   *token.File
	imported imports
	examples []*doc.Example
}

func (r *reader) text(from, to token.Pos) []byte {
	start := r.tokens.Offset(from)
	return r.src[start:max(start, r.tokens.Offset(to))]
}

func (r *reader) position(pos token.Pos) Position {
	p := r.tokens.PositionFor(pos, false)
	return Position{p.Line, p.Column}
}

func (r *reader) add(node ast.Decl) {
	d := Decl{Kind: Other, Start: r.position(node.Pos()), End: r.position(node.End())}
	var comment *ast.CommentGroup
	switch node := node.(type) {
	case *ast.FuncDecl:
		d.Kind, d.Names, d.Receiver, d.Test, comment = Func, []string{node.Name.Name}, receiver(node), r.isTest(node), node.Doc
		if node.Body != nil {
			d.Body = hashTokens(r.text(node.Body.Pos(), node.Body.End()))
		}
	case *ast.GenDecl:
		if node.Tok == token.IMPORT {
			return
		}
		d.Kind, d.Names, comment = lo.Ternary(node.Tok == token.VAR, Var, Other), declared(node), node.Doc
		for inner := range ast.Preorder(node) {
			_, literal := inner.(*ast.FuncLit)
			d.Literal = d.Literal || literal
		}
	}
	d.Text = hash(r.text(withDoc(node, comment), node.End()))
	r.imported.inspect(node, &d, r.position)
	r.Decls = append(r.Decls, d)
}

// summarise sets the two hashes by which a change is told from a smaller one.
func (r *reader) summarise(tree *ast.File) {
	header := slices.Concat([]string{r.Package}, r.Imports)
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			text := comment.Text[2:]
			r.Opaque = r.Opaque || strings.HasPrefix(text, "line ")
			r.Nolint = r.Nolint || strings.HasPrefix(strings.TrimSpace(text), "nolint:")
			if strings.HasPrefix(text, "go:") || strings.HasPrefix(strings.TrimSpace(text), "+build") {
				if header = append(header, text); comment.Pos() < tree.Package {
					r.Constraints = append(r.Constraints, text)
				}
			}
		}
	}
	if r.Error != "" || r.Opaque {
		r.Header, r.Shape = r.Blob, r.Blob
		return
	}
	r.Header = hash([]byte(strings.Join(slices.Concat(r.Constraints, header), "\n")))
	var outline []byte
	from := tree.FileStart
	for _, decl := range tree.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && fn.Name.Name != "_" {
			outline, from = append(outline, r.text(from, fn.Body.Lbrace+1)...), fn.Body.Rbrace
		}
	}
	r.Shape = r.Header + hashTokens(append(outline, r.text(from, tree.FileEnd)...))
}

func (r *reader) isTest(fn *ast.FuncDecl) bool {
	name := fn.Name.Name
	if !r.IsTest() || fn.Recv != nil || name == "TestMain" && !takes(fn, "T") {
		return false
	}
	return hasTestPrefix(name, "Test") || hasTestPrefix(name, "Fuzz") || slices.ContainsFunc(r.examples, func(e *doc.Example) bool {
		return "Example"+e.Name == name && (e.Output != "" || e.EmptyOutput)
	})
}

func hasTestPrefix(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

func takes(fn *ast.FuncDecl, typeName string) bool {
	return fn.Type.Params.NumFields() == 1 && baseName(fn.Type.Params.List[0].Type) == typeName
}

func receiver(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() == 0 {
		return ""
	}
	return baseName(fn.Recv.List[0].Type)
}

// baseName strips pointers, brackets and the package from a type.
func baseName(expr ast.Expr) string {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return baseName(e.X)
	case *ast.IndexExpr:
		return baseName(e.X)
	case *ast.IndexListExpr:
		return baseName(e.X)
	}
	return ""
}

func declared(decl *ast.GenDecl) []string {
	var names []string
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}
