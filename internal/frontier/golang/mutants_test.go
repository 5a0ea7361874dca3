package golang

import (
	_ "embed"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
)

//go:embed testdata/awkward.go
var awkward string

// sabotage numbers every mutant of src, from 1.
func sabotage(src string) *Saboteur {
	b := lo.Must(NewSaboteur(surface("a.go", src), "a.go", []byte(src), func(int32) bool { return true }))
	for i, m := range b.Mutants {
		m.Number = i + 1
	}
	return b
}

func TestOperators(t *testing.T) {
	for src, want := range map[string][]string{
		"() {}":                            nil,
		"() error { return nil }":          nil,
		"() { const c = 1 + 2; _ = c }":    {"gut"},
		`() { s := "a" + b; panic(s) }`:    {"gut"},
		"() { x := a < b }":                {"gut", "condition x := a >= b", "boundary x := a <= b"},
		"() { x := a + b; _ = recover() }": {"gut", "drop x := a + b; "},
		"() { x := a && b }":               {"gut", "condition x := a || b"},
		"() { x := a && b && c }":          {"gut", "condition x := a && b || c", "condition x := (a || b) && c"},
		"() { x := a % b }":                {"gut", "arithmetic x := a * b"},
		"() { if ok { x++ } }":             {"gut", "condition if !ok { x++ }", "arithmetic if ok { x-- }"},
		"() { for !ok { break } }":         {"gut", "condition for ok { break }", "drop for !ok {  }"},
		"() { x += 1 }":                    {"gut", "arithmetic x -= 1", "drop "},
		"() { g(); defer h() }":            {"gut", "drop ; defer h()", "drop g(); "},
		"() bool { return ok }":            {"gut", "return return !ok"},
		"() (T, error) { return t, err }":  {"gut", "return return *new(T), err", "return return t, nil"},
		`() (a, b int) { return 0, n }`:    {"gut", "return return 1, n", "return return 0, 0"},
		`() string { return "" }`:          {`return return "?"`},

		"() (T, T) { return A, B }\nconst (A T = iota; B)":             {"gut", "return return A, *new(T)"},
		"() (T, T) { return A, B }\nconst (B = 1; C; A = iota)":        {"gut", "return return *new(T), B", "return return A, *new(T)"},
		"() int { return none }\nconst none = 0":                       {"return return 1"},
		"() (T, T) { return A, B }\nconst (A = B; B = A) // in a ring": {"gut", "return return *new(T), B", "return return A, *new(T)"},
	} {
		var got []string
		for _, m := range sabotage("package p\nfunc f" + src).Mutants {
			_, after, _ := strings.Cut(m.Diff, "\n+ ")
			_, after, _ = strings.Cut(after, "{ ")
			got = append(got, lo.Ternary(m.Operator == gutOperator, gutOperator, m.Operator+" "+strings.TrimSuffix(after, " }\n")))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", src, got, want)
		}
	}
}

func TestMutantKnowsItsPlace(t *testing.T) {
	const src = "package p\nfunc skipped() { g() }\nfunc f() {\n\tx := a +\n\t\tb*c\n}\n"
	b := lo.Must(NewSaboteur(surface("a.go", src), "a.go", []byte(src), func(i int32) bool { return i == 1 }))
	m := b.Mutants[len(b.Mutants)-1]
	equal(t, fmt.Sprintln(len(b.Mutants), m.Point, m.Line, m.Column, m.Change, m.Reach), "3 a.go#f 5 4 * becomes / 2\n")
	equal(t, m.Diff, "- b*c\n+ b / c\n")
}

func typeErrors(woven []byte) (found []Position) {
	fset := token.NewFileSet()
	config := types.Config{Error: func(err error) {
		typed, _ := errors.AsType[types.Error](err)
		at := fset.PositionFor(typed.Pos, false)
		found = append(found, Position{at.Line, at.Column})
	}}
	parse := func(src any) *ast.File { return lo.Must(parser.ParseFile(fset, "", src, 0)) }
	_, _ = config.Check("main", fset, []*ast.File{parse(woven), parse("package main; var " + switchName + " int")}, nil)
	return found
}

func TestWeave(t *testing.T) {
	b := sabotage(awkward)
	woven := lo.Must(b.Weave())
	var invalid []string
	for _, number := range Blame(woven, typeErrors(woven)) {
		m := b.Mutants[number-1]
		m.Number, invalid = 0, append(invalid, m.Point+": "+m.Change)
	}
	slices.Sort(invalid)
	equal(t, invalid, []string{"a.go#concat: + becomes -"})
	woven = lo.Must(b.Weave())
	equal(t, typeErrors(woven), nil)

	original, mutated := build(t, []byte(awkward)), build(t, woven)
	want := "9 9 11 14 4 negative  many x! 11 110\n7 true 3 true false true 4 ab\n"
	equal(t, original(0), want)
	equal(t, mutated(0), want)
	for _, c := range []struct{ point, change, old, now string }{
		{"square.area", "* becomes /", "9 9", "1 9"},
		{"labels", "the body is gutted", "9 9", "9 0"},
		{"falls", "the statement is dropped", "11 110", "101 100"},
		{"comments", "> becomes <=", "true 4", "false 4"},
		{"recovers", "/ becomes *", "11 14", "11 23"},
	} {
		m, _ := lo.Find(b.Mutants, func(m *Mutant) bool { return m.Point == "a.go#"+c.point && m.Change == c.change })
		equal(t, mutated(m.Number), strings.Replace(want, c.old, c.now, 1))
	}
}

// build compiles a program, and returns a way to run it with one mutant picked.
func build(t *testing.T, src []byte) func(mutant int) string {
	dir := t.TempDir()
	for name, content := range map[string][]byte{"go.mod": []byte("module m\ngo 1.22\n"), "a.go": src, "0.go": Switch("main")} {
		lo.Must0(os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	if out, err := exec.Command("go", "build", "-C", dir, "-buildvcs=false", "-o", "m").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return func(mutant int) string {
		cmd := exec.Command(filepath.Join(dir, "m"))
		cmd.Env = []string{fmt.Sprint(MutantVariable, "=", mutant)}
		out, _ := cmd.CombinedOutput() // a crash shows in the output
		return string(out)
	}
}

func TestBlameOutsideAnyCopy(t *testing.T) {
	woven := lo.Must(sabotage("package main\nfunc f() { f() }\nfunc g(x unknown) { f() }\n").Weave())
	equal(t, slices.Sorted(slices.Values(Blame(woven, typeErrors(woven)))), []int{3, 4})
}
