package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
)

const (
	block    = 64      // lines
	lastLine = 1 << 20 // the compiler counts no further
)

// steady lays source out so that a body can grow or shrink and move no declaration, since export data holds their places.
// Each piece of code is padded to whole blocks. Directives keep its true lines, and hide those of the declarations between.
func steady(source []byte) []byte {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	// Before Go 1.26, a raw string with carriage returns seems to end early, and the padding would become part of it.
	if err != nil || bytes.ContainsRune(source, '\r') {
		return source
	}
	var out []byte
	done, lines := 0, fset.File(file.Pos())
	for _, piece := range code(file) {
		at, from, to := lines.Position(piece[0]), lines.Offset(piece[0]), lines.Offset(piece[1])
		padding := bytes.Repeat([]byte("\n"), block-bytes.Count(source[from:to], []byte("\n"))%block)
		out = fmt.Appendf(out, "%s/*line %s:%d:1*/%s%s/*line %[2]s:1:1*/", source[done:from], at.Filename, at.Line, source[from:to], padding)
		done = to
	}
	if out = append(out, source[done:]...); bytes.Count(out, []byte("\n")) >= lastLine-block {
		return source
	}
	return out
}

// code returns where each function's body, and each variable's value, starts and ends.
func code(file *ast.File) (pieces [][2]token.Pos) {
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			if d.Body != nil {
				pieces = append(pieces, [2]token.Pos{d.Body.Pos(), d.End()})
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if v, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR && len(v.Values) > 0 {
					pieces = append(pieces, [2]token.Pos{v.Values[0].Pos(), v.End()})
				}
			}
		}
	}
	return pieces
}
