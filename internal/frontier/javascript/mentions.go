package javascript

import (
	"slices"
	"strconv"

	"github.com/ije/esbuild-internal/helpers"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"
)

// A Mention is something that a file says, read as syntax.
type Mention struct {
	Kind Kind
	Text string
	Line int
}

// A Kind is a sort of mention.
type Kind uint8

// The kinds.
const (
	Global     Kind = iota // a name that the file does not define, with its members: process.env.CI
	Member                 // a member of anything, read or destructured
	Assignment             // what is assigned to; a name that was imported is spelled by its module
	Comparison             // a name and the string that it is compared with, as name=string
	Module                 // what is imported or required
	String
	Number
	Comment
)

// Mentions lists what the file says.
func (s *Source) Mentions() []Mention {
	var all []Mention
	add := func(kind Kind, text string, offset int) {
		if text != "" {
			all = append(all, Mention{kind, text, s.line(offset)})
		}
	}
	for _, c := range s.comments {
		add(Comment, c.text, c.start)
	}
	for _, imported := range s.Imports() {
		all = append(all, Mention{Module, imported.From, imported.Line})
	}
	walk(s.top, func(node any) bool {
		switch n := node.(type) {
		case js.PropertyBinding:
			key, _ := constant(n.Key)
			add(Member, key, at(n.Key.Loc))
		case js.Expr:
			s.mentions(n, func(kind Kind, text string) { add(kind, text, at(n.Loc)) })
			_, loads := s.required(n)
			return !loads
		}
		return true
	})
	return all
}

func (s *Source) mentions(e js.Expr, add func(Kind, string)) {
	if ref, ok := reference(root(e)); !ok || s.free(ref) {
		add(Global, s.dotted(e))
	}
	switch d := e.Data.(type) {
	case *js.EDot:
		add(Member, d.Name)
	case *js.EString:
		add(String, helpers.UTF16ToString(d.Value))
	case *js.ETemplate:
		add(String, helpers.UTF16ToString(d.HeadCooked))
		for _, part := range d.Parts {
			add(String, helpers.UTF16ToString(part.TailCooked))
		}
	case *js.ENumber:
		add(Number, strconv.FormatFloat(d.Value, 'f', -1, 64))
	case *js.EBinary:
		if d.Op.BinaryAssignTarget() != js.AssignTargetNone {
			add(Assignment, s.target(d.Left))
		}
		for _, sides := range [][2]js.Expr{{d.Left, d.Right}, {d.Right, d.Left}} {
			if text, ok := constant(sides[1]); ok && js.OpTable[d.Op].Level == js.LEquals {
				add(Comparison, s.dotted(sides[0])+"="+text)
			}
		}
	}
}

// target spells what is assigned to, if it belongs to a global or to a module.
func (s *Source) target(e js.Expr) string {
	if dot, ok := e.Data.(*js.EDot); ok {
		if owner := s.target(dot.Target); owner != "" {
			return owner + "." + dot.Name
		}
		return ""
	}
	if from, ok := s.required(e); ok {
		return from
	}
	ref, ok := reference(e)
	if !ok {
		return ""
	}
	stmt, _ := lo.Find(s.top, func(stmt js.Stmt) bool { return slices.Contains(bound(stmt), ref) })
	switch d := stmt.Data.(type) {
	case *js.SImport:
		return s.origin(d)
	case *js.SLocal:
		from, _ := s.required(d.Decls[0].ValueOrNil)
		return from
	}
	return lo.Ternary(s.free(ref), s.symbol(ref), "")
}

func root(e js.Expr) js.Expr {
	switch d := e.Data.(type) {
	case *js.EDot:
		return root(d.Target)
	case *js.EIndex:
		return root(d.Target)
	}
	return e
}
