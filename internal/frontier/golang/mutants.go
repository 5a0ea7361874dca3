package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"github.com/dave/dst/dstutil"

	"github.com/recurve-go/recurve/frontier"
)

// A Saboteur knows the mutants of one file.
type Saboteur struct {
	Mutants []*Mutant

	src  []byte
	tree *dst.File
	from *decorator.Decorator
}

// A Mutant is a [frontier.Mutant] that can be woven into its file.
type Mutant struct {
	frontier.Mutant

	host dst.Node // the smallest node that can be switched at run time
	copy dst.Node // the host, spoiled
}

// maxCopies bounds, in bytes, the copies of one host, which a huge literal would make quadratic.
const maxCopies = 256 << 10

// NewSaboteur finds the mutants of those functions of a file that want accepts.
func NewSaboteur(s *Surface, file string, src []byte, want func(function int32) bool) (*Saboteur, error) {
	b := &Saboteur{src: src, from: decorator.NewDecorator(token.NewFileSet())}
	var err error
	if b.tree, err = b.from.ParseFile(file, src, 0); err != nil {
		return nil, err
	}
	for _, decl := range b.tree.Decls {
		start := b.position(b.source(decl).Pos())
		if i := s.at(file, Position{start.Line, start.Column}); i >= 0 && want(i) {
			b.addMutants(decl.(*dst.FuncDecl), s.Functions[i], i)
		}
	}
	return b, nil
}

func (b *Saboteur) source(node dst.Node) ast.Node { return b.from.Ast.Nodes[node] }

func (b *Saboteur) position(pos token.Pos) token.Position { return b.from.Fset.PositionFor(pos, false) }

func (b *Saboteur) addMutants(decl *dst.FuncDecl, fn Function, index int32) {
	var stack []dst.Node
	copied := map[dst.Node]int{}
	dst.Inspect(decl, func(node dst.Node) bool {
		if node == nil {
			stack = stack[:len(stack)-1]
			return true
		}
		if mustBeConstant(node) {
			return false
		}
		stack = append(stack, node)
		found := edits(node, resultsAround(stack))
		if inBlock(stack) {
			found = append(found, dropped(node)...)
		}
		for _, e := range found {
			if e.change == zeroReturned && len(decl.Body.List) == 1 && node == decl.Body.List[0] && len(resultsAround(stack)) == 1 {
				continue // gutting does just that
			}
			host := hostOf(e, stack)
			// A copy of the body runs as a closure, where recover does nothing: any check would seem to kill it.
			if host == decl.Body && e.operator != gutOperator && recovers(host) {
				continue
			}
			if copied[host] += int(b.source(host).End() - b.source(host).Pos()); copied[host] > maxCopies && e.operator != gutOperator {
				continue
			}
			reach := b.position(b.source(statementAround(stack)).Pos()).Line
			m := &Mutant{Mutant: b.describe(e, fn, stack), host: host, copy: spoil(host, e)}
			m.Function, m.Reach = index, fn.lines(reach, reach)
			if e.operator == gutOperator {
				m.Reach = ^frontier.Lines(0)
			}
			b.Mutants = append(b.Mutants, m)
		}
		return true
	})
}

// recovers reports whether a body calls recover itself, not in a function literal.
func recovers(body dst.Node) (found bool) {
	dst.Inspect(body, func(node dst.Node) bool {
		call, ok := node.(*dst.CallExpr)
		_, literal := node.(*dst.FuncLit)
		found = found || ok && isName(call.Fun, "recover")
		return !literal
	})
	return found
}

func mustBeConstant(node dst.Node) bool {
	decl, ok := node.(*dst.GenDecl)
	_, array := node.(*dst.ArrayType)
	return array || ok && decl.Tok != token.VAR
}

// resultsAround returns the result types of the innermost function, one for each result.
func resultsAround(stack []dst.Node) []dst.Expr {
	signature := stack[0].(*dst.FuncDecl).Type
	for _, node := range stack {
		if literal, ok := node.(*dst.FuncLit); ok {
			signature = literal.Type
		}
	}
	var types []dst.Expr
	if signature.Results != nil {
		for _, field := range signature.Results.List {
			types = append(types, slices.Repeat([]dst.Expr{field.Type}, max(1, len(field.Names)))...)
		}
	}
	return types
}

// inBlock reports whether the innermost node is one of a list of statements.
func inBlock(stack []dst.Node) bool {
	if len(stack) < 2 {
		return false
	}
	node := stack[len(stack)-1]
	switch node.(type) {
	case *dst.CaseClause, *dst.CommClause:
		return false
	}
	_, statement := node.(dst.Stmt)
	switch parent := stack[len(stack)-2].(type) {
	case *dst.BlockStmt, *dst.CaseClause:
		return statement
	case *dst.CommClause:
		return statement && node != parent.Comm
	}
	return false
}

func statementAround(stack []dst.Node) dst.Node {
	for ; len(stack) > 1; stack = stack[:len(stack)-1] {
		if inBlock(stack) {
			break
		}
	}
	return stack[len(stack)-1]
}

// hostOf finds the node to duplicate. No types are known, so that is a
// boolean expression, or else a statement that declares nothing, or else the whole body.
func hostOf(e edit, stack []dst.Node) dst.Node {
	if e.operator == "condition" || e.operator == "boundary" {
		return e.target
	}
	for ; len(stack) > 1; stack = stack[:len(stack)-1] {
		if node := stack[len(stack)-1]; inBlock(stack) && !declares(node) {
			return node
		}
	}
	return stack[0].(*dst.FuncDecl).Body
}

func declares(stmt dst.Node) bool {
	assign, ok := stmt.(*dst.AssignStmt)
	_, found := stmt.(*dst.DeclStmt)
	dst.Inspect(stmt, func(node dst.Node) bool {
		_, label := node.(*dst.LabeledStmt)
		found = found || label
		return !found
	})
	return found || ok && assign.Tok == token.DEFINE
}

// spoil returns a copy of host with the edit made.
func spoil(host dst.Node, e edit) dst.Node {
	if host == e.target {
		return clone(e.with)
	}
	replace(host, e.target, e.with)
	defer replace(host, e.with, e.target)
	return clone(host)
}

func replace(root, old, with dst.Node) {
	dstutil.Apply(root, func(c *dstutil.Cursor) bool {
		if c.Node() != old {
			return true
		}
		c.Replace(with)
		return false
	}, nil)
}

func (b *Saboteur) describe(e edit, fn Function, stack []dst.Node) frontier.Mutant {
	node := b.source(e.target)
	at := node.Pos()
	switch n := node.(type) {
	case *ast.BinaryExpr:
		if _, same := e.with.(*dst.BinaryExpr); same {
			at = n.OpPos
		}
	case *ast.IncDecStmt:
		at = n.TokPos
	}
	start, end := b.position(node.Pos()).Offset, b.position(node.End()).Offset
	return frontier.Mutant{
		Point: fn.ID, File: fn.File.Path, Line: b.position(at).Line, Column: b.position(at).Column,
		Operator: e.operator, Change: e.change,
		Diff: frontier.Edit{Start: start, End: end, Text: render(grouped(e.with, stack))}.Excerpt(b.src),
	}
}

// grouped puts brackets around an operation that binds less tightly than the one around it, so that its diff reads as it ran.
func grouped(with dst.Node, stack []dst.Node) dst.Node {
	if inner, ok := with.(*dst.BinaryExpr); ok {
		if outer, ok := stack[len(stack)-2].(*dst.BinaryExpr); ok && inner.Op.Precedence() < outer.Op.Precedence() {
			return &dst.ParenExpr{X: inner}
		}
	}
	return with
}

// render prints a statement or an expression. dst prints only whole files.
func render(node dst.Node) string {
	stmt, ok := clone(node).(dst.Stmt)
	if !ok {
		stmt = &dst.ExprStmt{X: clone(node).(dst.Expr)}
	}
	body := &dst.BlockStmt{List: []dst.Stmt{stmt}}
	var out strings.Builder
	_ = decorator.Fprint(&out, &dst.File{Name: dst.NewIdent("p"), Decls: []dst.Decl{&dst.FuncDecl{Name: dst.NewIdent("f"), Type: &dst.FuncType{}, Body: body}}})
	_, text, _ := strings.Cut(out.String(), "{")
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "}"))
}
