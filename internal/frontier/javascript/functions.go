package javascript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"
)

// A Function is a point: a function with a name, or one that no other function holds.
// A callback inside a function is part of that function.
type Function struct {
	Name      string // such as Cart.total
	Line, End int
	Body      string // a hash that is blind to comments and layout
	Branches  int
	Exported  bool
	Calls     []string // the last part of each name that it calls

	Entry    int  // the offset of its first code
	Directed bool // a directive such as "use strict" ends there
	Concise  bool // its body is an expression
	Returns  bool // it returns a value somewhere
	guardEnd int  // where a concise body ends from which TypeScript could infer a type guard; else 0
}

// A place is where the search for functions stands.
type place struct {
	name     []string // of all that it is inside
	exported bool
	owner    *Function // nil at the top of the file
	bound    bool      // a function right here has a name of its own
}

func (p place) named(name string, bound bool) place {
	p.name, p.bound = append(slices.Clip(p.name), name), bound
	return p
}

type finder struct {
	*Source
	exports map[string]bool
	found   []*Function
}

// Functions lists the file's points, in order. Empty functions are none, since there is nothing in them to check.
func (s *Source) Functions() []Function {
	f := finder{Source: s, exports: s.exports()}
	f.below(s.top, place{})
	slices.SortStableFunc(f.found, func(a, b *Function) int { return a.Entry - b.Entry })
	return lo.Map(lo.UniqBy(f.found, func(fn *Function) int { return fn.Entry }), func(fn *Function, _ int) Function {
		fn.Calls = lo.Uniq(fn.Calls)
		return *fn
	})
}

func (f *finder) below(node any, p place) {
	p.bound = false
	walk(node, func(node any) bool {
		switch n := node.(type) {
		case js.Stmt:
			p.owner.note(f.Source, n.Data)
			return f.statement(n, p)
		case js.Decl:
			if id, ok := n.Binding.Data.(*js.BIdentifier); ok {
				f.expression(n.ValueOrNil, f.declared(id.Ref, p))
				return false
			}
		case js.Property:
			f.property(n, p)
			return false
		case js.Expr:
			f.expression(n, p)
			return false
		}
		return true
	})
}

func (f *finder) declared(ref ast.Ref, p place) place {
	p.exported = len(p.name) == 0 && f.exports[f.symbol(ref)]
	return p.named(f.symbol(ref), true)
}

// statement reports whether there is more to look at in it.
func (f *finder) statement(stmt js.Stmt, p place) bool {
	if export, ok := stmt.Data.(*js.SExportDefault); ok {
		p.exported, stmt = true, export.Value
		if value, ok := stmt.Data.(*js.SExpr); ok {
			f.expression(value.Value, p.named("default", true))
			return false
		}
	}
	declared := func(name *ast.LocRef) place {
		if name == nil || f.symbol(name.Ref) == "file_default" {
			return p.named("default", true)
		}
		return f.declared(name.Ref, p)
	}
	switch d := stmt.Data.(type) {
	case *js.SFunction:
		f.function(at(stmt.Loc), d.Fn.Args, &d.Fn.Body, declared(d.Fn.Name))
	case *js.SClass:
		f.below(d, declared(d.Class.Name))
	default:
		return true
	}
	return false
}

func (f *finder) property(property js.Property, p place) {
	name, ok := constant(property.Key)
	switch key := property.Key.Data.(type) {
	case *js.EPrivateIdentifier:
		name, p.exported = f.symbol(key.Ref), false
	case *js.ENumber:
		name = fmt.Sprint(key.Value)
	default:
		if !ok {
			name = "[" + f.dotted(property.Key) + "]"
		}
	}
	if property.Kind == js.PropertySetter {
		name += "="
	}
	f.expression(property.ValueOrNil, p.named(name, property.Kind.IsMethodDefinition()))
	f.expression(property.InitializerOrNil, p.named(name, true))
	f.below([]js.Expr{property.Key}, p)
	f.below(property.ClassStaticBlock, p)
}

func (f *finder) expression(e js.Expr, p place) {
	p.owner.note(f.Source, e.Data)
	switch d := e.Data.(type) {
	case *js.EFunction:
		if d.Fn.Name != nil && !p.bound && p.owner == nil {
			p = p.named(f.symbol(d.Fn.Name.Ref), true)
		}
		f.function(at(e.Loc), d.Fn.Args, &d.Fn.Body, p)
		return
	case *js.EArrow:
		f.function(at(e.Loc), d.Args, &d.Body, p)
		return
	case *js.EBinary:
		if target := f.dotted(d.Left); d.Op == js.BinOpAssign && target != "" {
			f.expression(d.Right, f.assigned(target, p))
			return
		}
	case *js.ECall:
		if p.owner == nil {
			f.loading(d, p)
			return
		}
	}
	f.below(e.Data, p)
}

// loading looks into a call that runs while the file loads. A function that is called on the spot only makes a scope.
func (f *finder) loading(call *js.ECall, p place) {
	target := call.Target
	if dot, ok := target.Data.(*js.EDot); ok && (dot.Name == "call" || dot.Name == "apply") {
		target = dot.Target
	}
	if body := bodyOf(target); body != nil {
		f.below(body, p)
	} else {
		f.below([]js.Expr{call.Target}, p)
	}
	if callee := f.dotted(call.Target); len(p.name) == 0 && callee != "" {
		if first, ok := constant(lo.FirstOrEmpty(call.Args)); ok {
			callee += "(" + strconv.Quote(first) + ")"
		}
		p = p.named(callee, false)
	}
	f.below(call.Args, p)
}

func (f *finder) assigned(target string, p place) place {
	name := strings.Replace(target, ".prototype.", ".", 1)
	if member, ok := exportedAs(name); ok {
		if p.exported, name = true, member; member == "" {
			return p
		}
	} else if owner, _, _ := strings.Cut(name, "."); p.owner == nil {
		p.exported = f.exports[owner]
	}
	return p.named(name, p.owner == nil || strings.Contains(target, ".prototype."))
}

func (f *finder) function(start int, parameters []js.Arg, body *js.FnBody, p place) {
	if fn := f.describe(start, body); fn != nil && (p.bound || p.owner == nil) {
		fn.Name, fn.Exported = lo.CoalesceOrEmpty(strings.Join(p.name, "."), lo.Ternary(p.exported, "default", "(anonymous)")), p.exported
		f.found, p.owner = append(f.found, fn), fn
	}
	p.exported = false
	f.below(parameters, p)
	f.below(body, p)
}
