package javascript

import (
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"
)

// describe reads the text of a body. It returns nil for an empty one, and for one that the parser made up.
func (s *Source) describe(start int, body *js.FnBody) *Function {
	open := at(body.Loc)
	fn, end := &Function{Line: s.line(start)}, at(body.Block.CloseBraceLoc)
	switch rest := s.Text[open:]; {
	case strings.HasPrefix(rest, "=>"):
		open += len("=>")
		fn.Entry, fn.Concise, fn.Returns, end = open, true, true, s.endOf(body, open)
	case strings.HasPrefix(rest, "{") && end > open:
		open += len("{")
		fn.Entry, fn.Returns = s.afterDirectives(open), returnsValue(body)
	default:
		return nil
	}
	tokens := s.between(open, end)
	if len(tokens) == 0 {
		return nil
	}
	if fn.Concise && isCondition(body, tokens) {
		fn.guardEnd = end
	}
	fn.End, fn.Body, fn.Directed = s.line(end), hashTokens(tokens), fn.Entry > open
	return fn
}

// isCondition leaves out bodies with types or JSX in them, whose end the tree does not show exactly.
func isCondition(body *js.FnBody, tokens []token) bool {
	result, ok := lo.LastOrEmpty(body.Block.Stmts).Data.(*js.SReturn)
	if !ok || lo.SomeBy(tokens, func(t token) bool { return t.text == "as" || t.text == "satisfies" || t.text[0] == '<' }) {
		return false
	}
	switch result.ValueOrNil.Data.(type) {
	case *js.EBinary, *js.EUnary, *js.ECall:
		return true
	}
	return false
}

// afterDirectives passes over lines such as "use strict", which count only while they come first.
func (s *Source) afterDirectives(offset int) int {
	for _, t := range s.tokens[s.tokenAt(offset):] {
		if !strings.HasPrefix(t.text, `"use `) && !strings.HasPrefix(t.text, `'use `) && t.text != ";" {
			break
		}
		offset = t.end()
	}
	return offset
}

func returnsValue(body *js.FnBody) (found bool) {
	walk(body, func(node any) bool {
		if stmt, ok := node.(js.Stmt); ok {
			result, ok := stmt.Data.(*js.SReturn)
			found = found || ok && result.ValueOrNil.Data != nil
		}
		_, nested := node.(js.FnBody)
		return !nested
	})
	return found
}

// note adds a node of the function to what its risk is made of. It accepts nil.
func (fn *Function) note(s *Source, node any) {
	if fn == nil {
		return
	}
	switch d := node.(type) {
	case *js.SIf, *js.SFor, *js.SForIn, *js.SForOf, *js.SWhile, *js.SDoWhile, *js.STry, *js.EIf:
		fn.Branches++
	case *js.SSwitch:
		fn.Branches += len(d.Cases)
	case *js.EBinary:
		if d.Op.IsShortCircuit() {
			fn.Branches++
		}
	case *js.ECall:
		fn.Calls = append(fn.Calls, s.callee(d.Target))
	case *js.ENew:
		fn.Calls = append(fn.Calls, s.callee(d.Target))
	case *js.EJSXElement:
		fn.Calls = append(fn.Calls, s.callee(d.TagOrNil))
	}
}

func (s *Source) callee(target js.Expr) string {
	if dot, ok := target.Data.(*js.EDot); ok {
		return dot.Name
	}
	return lastPart(s.dotted(target))
}

// exportedAs returns the member of CommonJS's exports that a name is; "" for the whole.
func exportedAs(name string) (string, bool) {
	member, ok := strings.CutPrefix(strings.TrimPrefix(name, "module.")+".", "exports.")
	return strings.TrimSuffix(member, "."), ok
}

// exports is the set of top-level names that other files can reach.
func (s *Source) exports() map[string]bool {
	names := map[string]bool{}
	for _, export := range s.tree.NamedExports {
		names[s.symbol(export.Ref)] = true
	}
	mentioned := func(value js.Expr) {
		expressions([]js.Expr{value}, func(e js.Expr) bool {
			names[s.dotted(e)] = true
			return bodyOf(e) == nil
		})
	}
	for _, stmt := range s.top {
		export, isDefault := stmt.Data.(*js.SExportDefault)
		if isDefault {
			stmt = export.Value
		}
		if value, ok := stmt.Data.(*js.SExpr); ok && isDefault {
			mentioned(value.Value)
		} else if ok {
			if assignment, ok := value.Value.Data.(*js.EBinary); ok {
				if _, ok := exportedAs(s.dotted(assignment.Left)); ok {
					mentioned(assignment.Right)
				}
			}
		}
	}
	return names
}
