package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"github.com/dave/dst/dstutil"
	"github.com/samber/lo"
)

// MutantVariable is the environment variable that picks a woven mutant by its number.
const MutantVariable = "RECURVE_MUTANT"

// ChildVariable is one that even a harness with a bare environment, such as testscript, hands to the programs that it starts.
// So a child that can be traced can be sabotaged too: by a folder here whose name is the setting of [MutantVariable].
const ChildVariable = "GOCOVERDIR"

const switchName = "_recurveMutant"

// Switch returns the extra file that a package with woven files needs. Give it a name
// that sorts first, so that the mutant is picked before any other variable is initialised.
func Switch(pkg string) []byte {
	return []byte("package " + pkg + `

import (
	_recurveOS "os"
	_recurveStrconv "strconv"
	_recurveStrings "strings"
)

var ` + switchName + `, _ = _recurveStrconv.Atoi(func() string {
	if parts := _recurveStrings.Split(_recurveOS.Getenv("` + ChildVariable + `"), "/` + MutantVariable + `="); len(parts) == 2 {
		return parts[1]
	}
	return _recurveOS.Getenv("` + MutantVariable + `")
}())
`)
}

// Weave returns the file with every numbered mutant compiled in, each beside
// the code that it stands in for. With no mutant picked it behaves as the original.
func (b *Saboteur) Weave() ([]byte, error) {
	// A clone has its nodes in the same order, which leads from each back to its original.
	tree, hosts := dst.Clone(b.tree).(*dst.File), map[dst.Node][]*Mutant{}
	byHost := lo.GroupBy(lo.Filter(b.Mutants, func(m *Mutant, _ int) bool { return m.Number > 0 }), func(m *Mutant) dst.Node { return m.host })
	originals := nodes(b.tree)
	for i, node := range nodes(tree) {
		if mutants := byHost[originals[i]]; mutants != nil {
			hosts[node] = mutants
		}
	}
	dstutil.Apply(tree, nil, func(c *dstutil.Cursor) bool {
		mutants := hosts[c.Node()]
		if mutants == nil {
			return true
		}
		if fn, ok := c.Parent().(*dst.FuncDecl); ok {
			switchBody(fn, mutants)
		} else if expr, ok := c.Node().(dst.Expr); ok {
			c.Replace(switchCondition(expr, mutants))
		} else {
			c.Replace(switchStatement(c.Node().(dst.Stmt), mutants))
		}
		return true
	})
	var out bytes.Buffer
	err := decorator.Fprint(&out, tree)
	return out.Bytes(), err
}

func nodes(root dst.Node) []dst.Node {
	var all []dst.Node
	dst.Inspect(root, func(node dst.Node) bool {
		all = append(all, node)
		return true
	})
	return all
}

func picked(m *Mutant, op token.Token) dst.Expr {
	return &dst.BinaryExpr{X: dst.NewIdent(switchName), Op: op, Y: &dst.BasicLit{Kind: token.INT, Value: strconv.Itoa(m.Number)}}
}

// onOwnLines keeps a copy apart from its neighbours, so that a compiler's error points at one mutant.
func onOwnLines(stmts ...dst.Stmt) *dst.BlockStmt {
	for _, stmt := range stmts {
		stmt.Decorations().Before, stmt.Decorations().After = dst.NewLine, dst.NewLine
	}
	return &dst.BlockStmt{List: stmts}
}

// switchCondition builds (picked && (copy) || !picked && (original)).
func switchCondition(original dst.Expr, mutants []*Mutant) dst.Expr {
	whole := &dst.ParenExpr{Decs: dst.ParenExprDecorations{NodeDecs: *original.Decorations()}}
	*original.Decorations() = dst.NodeDecs{}
	whole.X = &dst.ParenExpr{X: original}
	for _, m := range mutants {
		whole.X = &dst.BinaryExpr{
			X:  &dst.BinaryExpr{X: picked(m, token.EQL), Op: token.LAND, Y: &dst.ParenExpr{X: clone(m.copy).(dst.Expr)}},
			Op: token.LOR,
			Y:  &dst.BinaryExpr{X: picked(m, token.NEQ), Op: token.LAND, Y: &dst.ParenExpr{X: whole.X}},
		}
	}
	return whole
}

// switchStatement builds an if-else chain, which ends a function whenever the original did.
func switchStatement(original dst.Stmt, mutants []*Mutant) dst.Stmt {
	var chain dst.Stmt = onOwnLines(original)
	for _, m := range mutants {
		chain = &dst.IfStmt{Cond: picked(m, token.EQL), Body: onOwnLines(clone(m.copy).(dst.Stmt)), Else: chain}
	}
	chain.Decorations().Before, chain.Decorations().After = dst.NewLine, dst.NewLine
	return chain
}

// switchBody runs each copy as a closure, which gives it labels and named results of its own.
func switchBody(fn *dst.FuncDecl, mutants []*Mutant) {
	var switches []dst.Stmt
	for _, m := range mutants {
		call := &dst.CallExpr{Fun: &dst.FuncLit{Type: &dst.FuncType{Func: true}, Body: clone(m.copy).(*dst.BlockStmt)}}
		body := onOwnLines(&dst.ExprStmt{X: call}, &dst.ReturnStmt{})
		if fn.Type.Results.NumFields() > 0 {
			call.Fun.(*dst.FuncLit).Type.Results = clone(fn.Type.Results)
			body = onOwnLines(&dst.ReturnStmt{Results: []dst.Expr{call}})
		}
		if m.Operator == gutOperator { // it needs no closure, whose result types a parameter could shadow
			body = onOwnLines(clone(m.copy).(*dst.BlockStmt).List...)
		}
		switches = append(switches, &dst.IfStmt{Cond: picked(m, token.EQL), Body: body})
	}
	fn.Body.List = slices.Concat(onOwnLines(switches...).List, fn.Body.List)
}

// Blame returns the numbers of the mutants that compile errors in a woven file
// point at. An error outside any copy blames all the mutants of its function.
func Blame(woven []byte, errors []Position) []int {
	fset := token.NewFileSet()
	tree, _ := parser.ParseFile(fset, "", woven, parser.SkipObjectResolution)
	holds := func(node ast.Node, at Position) bool {
		start, end := fset.PositionFor(node.Pos(), false), fset.PositionFor(node.End(), false)
		return !at.before(Position{start.Line, start.Column}) && at.before(Position{end.Line, end.Column})
	}
	var blamed []int
	for _, at := range errors {
		var scope ast.Node = tree
		if decl, ok := lo.Find(tree.Decls, func(d ast.Decl) bool { return holds(d, at) }); ok {
			scope = decl
		}
		var all, hit []int
		for node := range ast.Preorder(scope) {
			if number, copied := wovenCopy(node); number > 0 {
				if all = append(all, number); holds(copied, at) {
					hit = append(hit, number)
				}
			}
		}
		blamed = append(blamed, lo.Ternary(hit != nil, hit, all)...)
	}
	return lo.Uniq(blamed)
}

func wovenCopy(node ast.Node) (number int, copied ast.Node) {
	var cond ast.Expr
	switch n := node.(type) {
	case *ast.IfStmt:
		cond, copied = n.Cond, n.Body
	case *ast.BinaryExpr:
		cond, copied = n.X, n.Y
	}
	if test, ok := cond.(*ast.BinaryExpr); ok && test.Op == token.EQL && baseName(test.X) == switchName {
		number, _ = strconv.Atoi(test.Y.(*ast.BasicLit).Value)
	}
	return number, copied
}
