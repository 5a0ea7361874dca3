package javascript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"
)

// A Part is a statement at the top of a test file or of a suite.
type Part struct {
	Name   string
	Owner  string // the name of its suite
	Hash   string
	Around bool // it would run around its owner's tests, or change what they mean
}

// An Outline is what tells a test file that only gained tests from one that changed.
type Outline struct {
	Imports []string // each name that it imports, with where from
	Parts   []Part
	Binds   []string // the names that it defines, each after its suite's
	Uses    []string // the names that it takes from outside its functions, once for each suite that could define them
}

// Outline reads a test file.
func (s *Source) Outline() Outline {
	o := outliner{Source: s, outer: map[ast.Ref]bool{}}
	o.add(s.outline(), []string{""})
	o.Uses = lo.Uniq(o.Uses)
	return o.Outline
}

type outliner struct {
	*Source
	Outline
	outer map[ast.Ref]bool // what the file and its suites define
}

func (o *outliner) add(statements []statement, suites []string) {
	owner := suites[len(suites)-1]
	for _, stmt := range statements {
		for _, ref := range bound(stmt.Stmt) {
			o.outer[ref], o.Binds = true, append(o.Binds, qualified(owner, o.symbol(ref)))
		}
	}
	for _, stmt := range statements {
		if o.addImports(stmt) {
			continue
		}
		o.addUses(stmt, suites)
		o.Parts = append(o.Parts, o.parts(stmt, owner)...)
		for _, d := range stmt.declares {
			o.add(d.members, append(slices.Clip(suites), d.Name))
		}
	}
}

func qualified(suite, name string) string { return strings.TrimPrefix(suite+Separator+name, Separator) }

// bound lists the names that a statement defines.
func bound(stmt js.Stmt) (refs []ast.Ref) {
	switch d := stmt.Data.(type) {
	case *js.SFunction:
		refs = append(refs, d.Fn.Name.Ref)
	case *js.SClass:
		refs = append(refs, d.Class.Name.Ref)
	case *js.SLocal:
		js.ForEachIdentifierBindingInDecls(d.Decls, func(_ loc, id *js.BIdentifier) { refs = append(refs, id.Ref) })
	case *js.SImport:
		refs = lo.Map(importedBy(d), func(item js.ClauseItem, _ int) ast.Ref { return item.Name.Ref })
	}
	return refs
}

// addImports takes an import or a require apart, so that a new test may ask more of it. One that binds nothing is a part.
func (o *outliner) addImports(stmt statement) bool {
	if d, ok := stmt.Data.(*js.SImport); ok {
		for _, item := range importedBy(d) {
			o.Outline.Imports = append(o.Outline.Imports, fmt.Sprint(o.symbol(item.Name.Ref), " ", item.Alias, " ", o.origin(d)))
		}
		return len(importedBy(d)) > 0
	}
	local, ok := stmt.Data.(*js.SLocal)
	if !ok || len(local.Decls) != 1 {
		return false
	}
	pattern, ok := local.Decls[0].Binding.Data.(*js.BObject)
	from, required := o.required(local.Decls[0].ValueOrNil)
	if !ok || !required || lo.SomeBy(pattern.Properties, func(p js.PropertyBinding) bool { return p.IsComputed || p.DefaultValueOrNil.Data != nil }) {
		return false
	}
	for _, p := range pattern.Properties {
		key, _ := constant(p.Key)
		js.ForEachIdentifierBinding(p.Value, func(_ loc, id *js.BIdentifier) {
			o.Outline.Imports = append(o.Outline.Imports, fmt.Sprint(o.symbol(id.Ref), " ", key, " ", from))
		})
	}
	return true
}

func (o *outliner) addUses(stmt statement, suites []string) {
	expressions(stmt.Stmt, func(e js.Expr) bool {
		if ref, ok := reference(e); ok && (o.outer[ref] || o.free(ref)) {
			o.Uses = append(o.Uses, lo.Map(suites, func(suite string, _ int) string { return qualified(suite, o.symbol(ref)) })...)
		}
		return true
	})
}

// parts describes a statement without the members of its suites, and adds one for what reaches the whole file from there.
func (o *outliner) parts(stmt statement, owner string) []Part {
	var own []token
	from := stmt.start
	for _, member := range lo.FlatMap(stmt.declares, func(d *declaration, _ int) []statement { return d.members }) {
		own, from = append(own, o.between(from, member.start)...), member.end
	}
	own = append(own, o.between(from, stmt.end)...)
	part := Part{Name: fmt.Sprint("the statement on line ", o.line(stmt.start)), Owner: owner, Hash: hash(owner + hashTokens(own)), Around: o.around(stmt)}
	if names := bound(stmt.Stmt); len(names) > 0 {
		part.Name = o.symbol(names[0])
	} else if len(stmt.declares) > 0 {
		part.Name = stmt.declares[0].Name
	}
	if what := o.reachesAll(stmt, own); what != "" {
		return []Part{part, {Name: what, Hash: hash(part.Hash), Around: true}}
	}
	return []Part{part}
}

var (
	hooks   = []string{"beforeEach", "beforeAll", "afterEach", "afterAll", "aroundEach", "aroundAll", "before", "after"}
	hoisted = []string{"mock", "unmock", "hoisted", "enableAutomock", "disableAutomock", "deepUnmock"}
)

// around reports whether a statement does more at load than define names and declare tests.
func (o *outliner) around(stmt statement) bool {
	_, imports := stmt.Data.(*js.SImport)
	found := imports || len(stmt.declares) == 0 && !isDeclaration(stmt.Stmt)
	expressions(stmt.Stmt, func(e js.Expr) bool {
		if call, ok := e.Data.(*js.ECall); ok {
			words := o.words(call.Target)
			rigs := slices.Contains([]string{"vi", "vitest", "jest", "mock"}, words[0]) && !slices.Contains(words, "fn")
			found = found || rigs || lo.Some(words, hooks) || words[0] == "expect" && slices.Contains(words, "extend")
		}
		return bodyOf(e) == nil && !isFunction(stmt.Stmt)
	})
	return found
}

func isFunction(stmt js.Stmt) bool {
	_, ok := stmt.Data.(*js.SFunction)
	return ok
}

// reachesAll names what in a statement bears on every test of the file. Runners lift a mock even out of code that never runs.
func (o *outliner) reachesAll(stmt statement, tokens []token) string {
	for _, d := range stmt.declares {
		if o.focuses(d, 0) {
			return "an only to " + d.Name
		}
	}
	for i := 2; i < len(tokens); i++ {
		if slices.Contains([]string{"vi", "vitest", "jest"}, tokens[i-2].text) && slices.Contains(hoisted, tokens[i].text) {
			return tokens[i-2].text + "." + tokens[i].text
		}
	}
	return ""
}
