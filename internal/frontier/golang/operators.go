package golang

import (
	"go/token"
	"slices"

	"github.com/dave/dst"
)

// An edit is one way to spoil a node: target becomes with.
type edit struct {
	operator, change string
	target, with     dst.Node
}

// The operators that replace one binary operator by another.
var swaps = []struct {
	operator string
	to       map[token.Token]token.Token
}{
	{"condition", map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS,
		token.GTR: token.LEQ, token.LEQ: token.GTR, token.LAND: token.LOR, token.LOR: token.LAND,
	}},
	{"boundary", map[token.Token]token.Token{
		token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR,
	}},
	{"arithmetic", arithmetic},
}

var arithmetic = map[token.Token]token.Token{
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL,
	token.INC: token.DEC, token.DEC: token.INC, token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN,
}

// gutOperator is the operator that empties a function.
const gutOperator = "gut"

const zeroReturned = "a zero value is returned"

// edits lists the ways to spoil one node. results are those of the function around it.
func edits(node dst.Node, results []dst.Expr) []edit {
	switch n := node.(type) {
	case *dst.FuncDecl:
		return gutted(n.Body, results)
	case *dst.BinaryExpr:
		return swapped(n)
	case *dst.IfStmt:
		return negated(n.Cond)
	case *dst.ForStmt:
		return negated(n.Cond)
	case *dst.ReturnStmt:
		return returned(n, results)
	case *dst.IncDecStmt:
		with := clone(n)
		with.Tok = arithmetic[n.Tok]
		return []edit{{"arithmetic", becomes(n.Tok, with.Tok), n, with}}
	case *dst.AssignStmt:
		if to, ok := arithmetic[n.Tok]; ok && !isText(n.Rhs[0]) {
			with := clone(n)
			with.Tok = to
			return []edit{{"arithmetic", becomes(n.Tok, to), n, with}}
		}
	}
	return nil
}

func becomes(from, to token.Token) string { return from.String() + " becomes " + to.String() }

func swapped(e *dst.BinaryExpr) []edit {
	var all []edit
	for _, swap := range swaps {
		if to, ok := swap.to[e.Op]; ok && !isText(e) {
			with := clone(e)
			with.Op = to
			all = append(all, edit{swap.operator, becomes(e.Op, to), e, with})
		}
	}
	return all
}

// isText spots the concatenations that are plain to see. The compiler finds the others.
func isText(e dst.Expr) bool {
	switch e := e.(type) {
	case *dst.BasicLit:
		return e.Kind == token.STRING
	case *dst.BinaryExpr:
		return e.Op == token.ADD && (isText(e.X) || isText(e.Y))
	}
	return false
}

func negated(cond dst.Expr) []edit {
	if cond == nil || isComparison(cond) { // which swapped negates
		return nil
	}
	return []edit{{"condition", "the condition is negated", cond, not(cond)}}
}

func isComparison(node dst.Node) bool {
	e, ok := node.(*dst.BinaryExpr)
	return ok && e.Op.Precedence() == token.EQL.Precedence()
}

func not(e dst.Expr) dst.Expr {
	switch e := e.(type) {
	case *dst.UnaryExpr:
		if e.Op == token.NOT {
			return clone(e.X)
		}
	case *dst.BinaryExpr:
		return &dst.UnaryExpr{Op: token.NOT, X: &dst.ParenExpr{X: clone(e)}}
	}
	return &dst.UnaryExpr{Op: token.NOT, X: clone(e)}
}

func returned(stmt *dst.ReturnStmt, results []dst.Expr) []edit {
	if len(stmt.Results) != len(results) {
		return nil
	}
	var all []edit
	for i, value := range stmt.Results {
		with, change := zero(results[i]), zeroReturned
		switch {
		case isComparison(value):
			continue
		case isName(results[i], "bool"):
			with, change = not(value), "the result is negated"
		case isName(results[i], "string") && isZero(value):
			with, change = &dst.BasicLit{Kind: token.STRING, Value: `"?"`}, "other text is returned"
		case isName(results[i], numbers...) && isZero(value):
			with, change = &dst.BasicLit{Kind: token.INT, Value: "1"}, "1 is returned"
		case isZero(value):
			continue
		}
		all = append(all, edit{"return", change, value, with})
	}
	return all
}

func gutted(body *dst.BlockStmt, results []dst.Expr) []edit {
	if len(body.List) == 0 {
		return nil
	}
	if only, ok := body.List[0].(*dst.ReturnStmt); ok && !slices.ContainsFunc(only.Results, func(e dst.Expr) bool { return !isZero(e) }) {
		return nil // gutting would change nothing
	}
	nothing := &dst.ReturnStmt{}
	for _, result := range results {
		nothing.Results = append(nothing.Results, zero(result))
	}
	return []edit{{gutOperator, "the body is gutted", body, &dst.BlockStmt{List: []dst.Stmt{nothing}}}}
}

// dropped removes a statement of a block. A panic stays, since its function may need it to compile.
func dropped(stmt dst.Node) []edit {
	change := "the statement is dropped"
	switch s := stmt.(type) {
	case *dst.ExprStmt:
		if call, ok := s.X.(*dst.CallExpr); ok && isName(call.Fun, "panic") {
			return nil
		}
		change = "the call is dropped"
	case *dst.AssignStmt:
		if _, call := s.Rhs[0].(*dst.CallExpr); s.Tok == token.DEFINE || len(s.Lhs) == 1 && isName(s.Lhs[0], "_") && !call {
			return nil
		}
	case *dst.BranchStmt:
		if s.Tok != token.BREAK && s.Tok != token.CONTINUE {
			return nil
		}
	case *dst.DeferStmt, *dst.GoStmt, *dst.SendStmt:
	default:
		return nil
	}
	return []edit{{"drop", change, stmt, &dst.EmptyStmt{Implicit: true}}}
}

var numbers = []string{
	"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
	"uintptr", "byte", "rune", "float32", "float64",
}

func zero(typ dst.Expr) dst.Expr {
	switch t := typ.(type) {
	case *dst.StarExpr, *dst.MapType, *dst.FuncType, *dst.ChanType, *dst.InterfaceType:
		return dst.NewIdent("nil")
	case *dst.ArrayType:
		if t.Len == nil {
			return dst.NewIdent("nil")
		}
	}
	switch {
	case isName(typ, "error", "any"):
		return dst.NewIdent("nil")
	case isName(typ, "bool"):
		return dst.NewIdent("false")
	case isName(typ, "string"):
		return &dst.BasicLit{Kind: token.STRING, Value: `""`}
	case isName(typ, numbers...):
		return &dst.BasicLit{Kind: token.INT, Value: "0"}
	}
	return &dst.StarExpr{X: &dst.CallExpr{Fun: dst.NewIdent("new"), Args: []dst.Expr{clone(typ)}}}
}

func isZero(e dst.Expr) bool {
	switch e := e.(type) {
	case *dst.BasicLit:
		return e.Value == "0" || e.Value == `""`
	case *dst.CompositeLit:
		return len(e.Elts) == 0
	case *dst.Ident:
		if e.Obj != nil && e.Obj.Kind == dst.Con {
			return isZeroConstant(e.Obj)
		}
	}
	return isName(e, "nil", "false")
}

// isZeroConstant knows the constants of the same file that are written as zero, or as the first iota.
func isZeroConstant(c *dst.Object) bool {
	spec, ok := c.Decl.(*dst.ValueSpec)
	if !ok || len(spec.Values) != 1 {
		return false
	}
	_, literal := spec.Values[0].(*dst.BasicLit)
	return literal && isZero(spec.Values[0]) || isName(spec.Values[0], "iota") && c.Data == 0
}

func isName(e dst.Expr, names ...string) bool {
	ident, ok := e.(*dst.Ident)
	return ok && slices.Contains(names, ident.Name)
}

// clone copies a node without the comments and blank lines around it.
func clone[N dst.Node](node N) N {
	copied := dst.Clone(node)
	*copied.Decorations() = dst.NodeDecs{}
	return copied.(N)
}
