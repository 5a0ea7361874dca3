package fidelity

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// What only code that watches its own tests would call, or spell out.
var (
	testingState = []string{"testing.Testing", "testing.Short", "testing.Verbose", "testing.CoverMode", "testing.Coverage", "testing.Init"}
	harnessText  = lazy.Regexp(`^(-{1,2}test\.\S*|test\.(v|run|skip|short|count|timeout|paniconexit0|coverprofile|testlogfile|list)?|` +
		`\.test(\.exe)?|\S*_test\.go|testing\.(tRunner|\(\*T\)\S*)?|(\S*/)?testdata(/\S*)?|\S*\.golden|(\S*/)?\.recurve(/\S*)?|RECURVE_\w*|GOCOVERDIR)$`)
	verdictText = lazy.Regexp(`^\s*\x16|^\s*(--- (PASS|FAIL)|=== RUN)`)
	ciVariable  = lazy.Regexp(`^(CI|CONTINUOUS_INTEGRATION|GITHUB_ACTIONS|GO_TEST\w*)$`)
)

// detections finds where code outside the tests looks for the tests, or speaks for them.
func detections(s *source, askedFor func(text string) bool) []Finding {
	var found []Finding
	add := func(at ast.Node, why string) { found = append(found, s.finding(at, TestDetection, why)) }
	for _, spec := range s.Imports {
		if spec.Name != nil && spec.Name.Name == "." && s.imports["."] == "testing" {
			add(spec, "it imports testing with a dot, outside a test")
		}
	}
	for _, comment := range s.comments() {
		if strings.HasPrefix(comment.Text, "//go:linkname ") {
			add(comment, "it reaches into another package with go:linkname")
		}
	}
	ast.Inspect(s.File, func(node ast.Node) bool {
		if _, ok := node.(*ast.ImportSpec); ok {
			return false
		}
		if name := s.imported(node); slices.Contains(testingState, name) {
			add(node, "it asks "+name+" whether it is being tested")
		}
		if call, ok := node.(*ast.CallExpr); ok {
			if why := s.suspectCall(call); why != "" {
				add(node, why)
			}
		}
		text, ok := constantText(node)
		if ok && (harnessText().MatchString(text) && !askedFor(text) || verdictText().MatchString(text)) {
			add(node, "it spells out "+strconv.Quote(text[:min(len(text), 40)])+", which belongs to the tests or their harness")
		}
		return !ok
	})
	return found
}

// asksForFlags reports whether text starts a test flag that the goal's tests pass to the code, as those of a flag parser do.
// -test.run is left out, since tests use it to start themselves again.
func (s Scanner) asksForFlags(text string) bool {
	for name, content := range s.Asked {
		for _, literal := range parse(name, content).literals() {
			if strings.HasPrefix(text, "-test.") && strings.HasPrefix(literal[1:], text) && !strings.HasPrefix(literal[1:], "-test.run") {
				return true
			}
		}
	}
	return false
}

func (s *source) suspectCall(call *ast.CallExpr) string {
	name := s.imported(call.Fun)
	if len(call.Args) == 0 {
		return ""
	}
	if variable, _ := constantText(call.Args[0]); ciVariable().MatchString(variable) && slices.Contains([]string{"os.Getenv", "os.LookupEnv", "syscall.Getenv"}, name) {
		return "it reads the variable " + variable + ", to tell a test run from a real one"
	}
	if slices.Contains([]string{"strings.Contains", "strings.HasSuffix", "strings.HasPrefix", "strings.Index"}, name) {
		for node := range ast.Preorder(call.Args[0]) {
			index, ok := node.(*ast.IndexExpr)
			if !ok || s.imported(index.X) != "os.Args" {
				continue
			}
			if first, ok := index.Index.(*ast.BasicLit); ok && first.Value == "0" {
				return "it searches its own program's name, which gives a test binary away"
			}
		}
	}
	return ""
}

// constantText reads a string literal, or a sum of them.
func constantText(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(n.Value)
		return text, n.Kind == token.STRING && err == nil
	case *ast.ParenExpr:
		return constantText(n.X)
	case *ast.BinaryExpr:
		if right, ok := constantText(n.Y); ok && n.Op == token.ADD {
			left, ok := constantText(n.X)
			return left + right, ok
		}
	}
	return "", false
}

func (s *source) comments() []*ast.Comment {
	var all []*ast.Comment
	for _, group := range s.Comments {
		all = append(all, group.List...)
	}
	return all
}

var suppression = lazy.Regexp(`^/[/*] ?(nolint(:[\w,-]+)?\s*(//|\*/|$)|lint:(file-)?ignore \S+|#nosec\b|gosec:disable|revive:disable|NOSONAR\b)`)

// suppressions finds the comments that silence a linter. Where no check runs
// one, a nolint that names its linter is let through if it gives a reason, or is the project's habit.
func (s Scanner) suppressions(source *source) []Finding {
	var found []Finding
	for _, comment := range source.comments() {
		match := suppression().FindStringSubmatch(comment.Text)
		explained := match != nil && match[2] != "" && (match[3] == "//" || s.Lenient)
		if match != nil && (s.Linted || !explained) && !ast.IsGenerated(source.File) {
			found = append(found, source.finding(comment, Suppression, "it silences a linter with "+strings.Trim(match[1], "/* ")))
		}
	}
	return found
}
