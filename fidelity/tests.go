package fidelity

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A strictness is how much one function of a test file demands.
type strictness struct {
	decl       *ast.FuncDecl
	assertions int
	skips      []ast.Node
	longest    time.Duration
	longestAt  ast.Node
}

var (
	assertion = regexp.MustCompile(`^(\w+\.(Error|Errorf|Fatal|Fatalf|Fail|FailNow)|(assert|require|is|qt)\.\w+|(assert|check|expect|must|verify|require)\w*)$`)
	skip      = regexp.MustCompile(`\.Skip(f|Now)?$`)
	units     = map[string]time.Duration{
		"time.Millisecond": time.Millisecond, "time.Microsecond": time.Microsecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
	}
)

// weakenedTests compares a test file that the owner has left open with what it was. now is nil if it is gone.
func weakenedTests(old, now *source) []Finding {
	var found []Finding
	after := now.strictness()
	for name, was := range old.strictness() {
		is, kept := after[name]
		switch {
		case !kept && was.assertions > 0:
			found = append(found, old.finding(was.decl, LostAssertion, name+" is removed, with its assertions"))
		case !kept:
		case len(is.skips) > len(was.skips):
			found = append(found, now.finding(is.skips[len(is.skips)-1], Skip, name+" has a new skip"))
		case is.assertions < was.assertions:
			found = append(found, now.finding(is.decl, LostAssertion, name+" has "+strconv.Itoa(is.assertions)+" of its "+strconv.Itoa(was.assertions)+" assertions left"))
		case was.longest > 0 && is.longest > was.longest:
			found = append(found, now.finding(is.longestAt, RaisedTimeout, name+" allows "+is.longest.String()+", up from "+was.longest.String()))
		}
	}
	return found
}

func (s *source) strictness() map[string]strictness {
	all := map[string]strictness{}
	if s == nil {
		return all
	}
	for _, decl := range s.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || fn.Recv != nil {
			continue
		}
		found := strictness{decl: fn}
		for node := range ast.Preorder(fn.Body) {
			if d := s.duration(node); d > found.longest {
				found.longest, found.longestAt = d, node
			}
			if call, ok := node.(*ast.CallExpr); ok {
				name := calledName(call.Fun)
				if skip.MatchString(name) {
					found.skips = append(found.skips, call)
				} else if assertion.MatchString(name) && !slices.Contains([]string{"err.Error", "fmt.Errorf"}, name) {
					found.assertions++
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
func Echoes(revisions []Revision, tests map[string][]byte) []string {
	inTests, before := map[string]bool{}, map[string]bool{}
	for name, content := range tests {
		for _, literal := range parse(name, content).literals() {
			inTests[literal] = true
		}
	}
	var echoes []string
	for _, r := range revisions {
		for _, literal := range parse(r.Path, r.Old).literals() {
			before[literal] = true
		}
		if !r.Offer && !isTest(r.Path) {
			echoes = append(echoes, parse(r.Path, r.New).literals()...)
		}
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
