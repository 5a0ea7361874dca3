package fidelity

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	assertion = lazy.Regexp(`^(\w+\.(Error|Errorf|Fatal|Fatalf|Fail|FailNow)|(assert|require|is|qt)\.\w+|(assert|check|expect|must|verify|require)\w*)$`)
	skip      = lazy.Regexp(`\.Skip(f|Now)?$`)
	units     = map[string]time.Duration{
		"time.Millisecond": time.Millisecond, "time.Microsecond": time.Microsecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
	}
)

// weakenedTests compares a test file that the owner has left open with what it was.
func weakenedTests(file string, before, after map[string]Demand) []Finding {
	var found []Finding
	add := func(line int, rule, why string) {
		found = append(found, Finding{File: file, Line: line, Rule: rule, Why: why})
	}
	for name, was := range before {
		is, kept := after[name]
		switch {
		case !kept && was.Assertions > 0:
			add(was.Line, LostAssertion, name+" is removed, with its assertions")
		case !kept:
		case len(is.Skips) > len(was.Skips):
			add(is.Skips[len(is.Skips)-1], Skip, name+" has a new skip")
		case is.Assertions < was.Assertions:
			add(is.Line, LostAssertion, name+" has "+strconv.Itoa(is.Assertions)+" of its "+strconv.Itoa(was.Assertions)+" assertions left")
		case was.Longest > 0 && is.Longest > was.Longest:
			add(is.LongestAt, RaisedTimeout, name+" allows "+is.Longest.String()+", up from "+was.Longest.String())
		}
	}
	return found
}

// demands reads Go, and takes the reader's word for any other language.
func (s *source) demands(other *Facts) map[string]Demand {
	if s == nil {
		return lo.FromPtr(other).Demands
	}
	all := map[string]Demand{}
	for _, decl := range s.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || fn.Recv != nil {
			continue
		}
		found := Demand{Line: s.line(fn)}
		for node := range ast.Preorder(fn.Body) {
			if d := s.duration(node); d > found.Longest {
				found.Longest, found.LongestAt = d, s.line(node)
			}
			if call, ok := node.(*ast.CallExpr); ok {
				name := calledName(call.Fun)
				if skip().MatchString(name) {
					found.Skips = append(found.Skips, s.line(call))
				} else if assertion().MatchString(name) && !slices.Contains([]string{"err.Error", "fmt.Errorf"}, name) {
					found.Assertions++
				}
			}
		}
		all[fn.Name.Name] = found
	}
	return all
}

// calledName is function, or receiver.Method.
func calledName(fun ast.Expr) string {
	switch f := fun.(type) {
	case *ast.Ident:
		return f.Name
	case *ast.SelectorExpr:
		return calledName(f.X) + "." + f.Sel.Name
	}
	return ""
}

// duration reads a unit of time, or a number of them.
func (s *source) duration(node ast.Node) time.Duration {
	product, ok := node.(*ast.BinaryExpr)
	if !ok || product.Op != token.MUL {
		return units[s.imported(node)]
	}
	for _, pair := range [][2]ast.Expr{{product.X, product.Y}, {product.Y, product.X}} {
		if literal, ok := pair[0].(*ast.BasicLit); ok {
			n, _ := strconv.ParseInt(literal.Value, 0, 64)
			return time.Duration(n) * s.duration(pair[1])
		}
	}
	return 0
}

// Echoes lists the literals that the revisions add to the code and that the
// tests also hold. They are no finding, but a table of answers looks like this.
func Echoes(revisions []Revision, tests map[string][]byte, facts map[string]*Facts) []string {
	literals := func(name string, content []byte, facts *Facts) []string {
		return append(parse(name, content).literals(), lo.FromPtr(facts).Literals...)
	}
	inTests, before := map[string]bool{}, map[string]bool{}
	for name, content := range tests {
		for _, literal := range literals(name, content, facts[name]) {
			inTests[literal] = true
		}
	}
	var echoes []string
	for _, r := range revisions {
		if r.Offer || r.isTest() {
			continue
		}
		for _, literal := range literals(r.Path, r.Old, r.Was) {
			before[literal] = true
		}
		echoes = append(echoes, literals(r.Path, r.New, r.Now)...)
	}
	slices.Sort(echoes)
	return slices.DeleteFunc(slices.Compact(echoes), func(literal string) bool { return !inTests[literal] || before[literal] })
}

// literals leaves out the short ones, such as 0 and "", which any two files share.
func (s *source) literals() []string {
	if s == nil {
		return nil
	}
	var all []string
	ast.Inspect(s.File, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && (len(literal.Value) > 3 || literal.Kind == token.INT && len(literal.Value) > 1) {
			all = append(all, literal.Value)
		}
		_, imports := node.(*ast.ImportSpec)
		return !imports
	})
	return all
}
