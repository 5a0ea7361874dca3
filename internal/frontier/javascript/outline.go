package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/helpers"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

// Separator stands between a suite's name and those of its members.
const Separator = " > "

// A Test is a test as its file declares it. A table or a loop makes one declaration stand for many cases.
type Test struct {
	Name    string // with its suites; a part that is computed stays as it is written
	Line    int
	Body    string // a hash that is blind to comments and layout
	Pattern string // matches the names of its cases; empty if Name is constant
	Span
}

// A Span is whole lines, with the comments that lead up to them.
type Span struct{ First, End int }

// A declaration is a call of describe or test, or one of their kin.
type declaration struct {
	Test
	call       *js.ECall
	start, end int
	modifiers  []string
	suite      bool
	members    []statement // of a suite
}

// A statement is one at the top of a file or of a suite.
type statement struct {
	js.Stmt
	start, end int
	declares   []*declaration
}

var (
	suiteWords = []string{"describe", "suite", "xdescribe", "fdescribe"}
	testWords  = []string{"test", "it", "xtest", "xit", "fit"}
	tableWords = []string{"each", "for"}
	otherWords = []string{"only", "skip", "todo", "skipIf", "runIf", "concurrent", "sequential", "shuffle", "fails", "failing"}
)

// Tests lists the tests that the file declares. Those in helper functions show only when it runs.
func (s *Source) Tests() []Test {
	tests := lo.Filter(declarations(s.outline()), func(d *declaration, _ int) bool { return !d.suite })
	return lo.Map(tests, func(d *declaration, _ int) Test { return d.Test })
}

// Groups lists the suites and the loops that hold tests.
func (s *Source) Groups() (groups []Span) {
	top := s.outline()
	for _, stmt := range slices.Concat(top, lo.FlatMap(declarations(top), func(d *declaration, _ int) []statement { return d.members })) {
		if len(stmt.declares) > 0 {
			groups = append(groups, s.span(stmt.start, stmt.end))
		}
	}
	return groups
}

func (s *Source) span(start, end int) Span {
	first, previous := s.line(start), 0
	if i := s.tokenAt(start); i > 0 {
		previous = s.line(s.tokens[i-1].end())
	}
	for _, c := range slices.Backward(s.comments) {
		if c.start < start && s.line(c.start) > previous && s.line(c.end()-1) == first-1 {
			first = s.line(c.start)
		}
	}
	return Span{first, s.line(end)}
}

func declarations(statements []statement) (all []*declaration) {
	for _, stmt := range statements {
		for _, d := range stmt.declares {
			all = append(append(all, d), declarations(d.members)...)
		}
	}
	return all
}

func (s *Source) outline() []statement { return s.statements(s.top, Test{}) }

func (s *Source) statements(stmts []js.Stmt, suite Test) []statement {
	return lo.Map(lo.Reject(stmts, isBlank), func(stmt js.Stmt, _ int) statement {
		found := statement{Stmt: stmt, start: at(stmt.Loc), end: s.endOf(stmt, at(stmt.Loc))}
		walk([]js.Stmt{stmt}, func(node any) bool {
			switch n := node.(type) {
			case js.Stmt:
				return !isDeclaration(n)
			case js.Expr:
				d := s.declaration(n, suite)
				if d != nil {
					found.declares = append(found.declares, d)
				}
				return d == nil
			}
			return true
		})
		return found
	})
}

func isBlank(stmt js.Stmt, _ int) bool {
	switch stmt.Data.(type) {
	case *js.SEmpty, *js.SComment, *js.STypeScript:
		return true
	}
	return false
}

func isDeclaration(stmt js.Stmt) bool {
	switch stmt.Data.(type) {
	case *js.SFunction, *js.SClass, *js.SLocal, *js.SImport:
		return true
	}
	return false
}

// words spells a callee such as test.concurrent.each(table).
func (s *Source) words(e js.Expr) []string {
	switch d := e.Data.(type) {
	case *js.EDot:
		return append(s.words(d.Target), d.Name)
	case *js.ECall:
		return s.words(d.Target)
	case *js.ETemplate:
		return s.words(d.TagOrNil)
	}
	return []string{s.dotted(e)}
}

func (s *Source) declaration(e js.Expr, suite Test) *declaration {
	call, ok := e.Data.(*js.ECall)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	words := s.words(call.Target)
	if len(words) > 1 && words[0] == "test" && slices.Contains([]string{"describe", "suite", "it"}, words[1]) {
		words = words[1:]
	}
	d := &declaration{call: call, start: at(e.Loc), end: at(call.CloseParenLoc) + 1, modifiers: words, suite: slices.Contains(suiteWords, words[0])}
	if !d.suite && !slices.Contains(testWords, words[0]) || !lo.Every(slices.Concat(tableWords, otherWords), words[1:]) {
		return nil
	}
	name, pattern := s.title(call.Args[0], lo.Some(words, tableWords))
	d.Test = Test{Name: name, Line: s.line(d.start), Body: hashTokens(s.between(d.start, d.end)), Span: s.span(d.start, d.end)}
	if suite.Name != "" {
		d.Name, pattern = suite.Name+Separator+name, lo.CoalesceOrEmpty(suite.Pattern, regexp.QuoteMeta(suite.Name))+Separator+pattern
	}
	if pattern != regexp.QuoteMeta(d.Name) {
		d.Pattern = pattern
	}
	if body := d.body(); d.suite && body != nil {
		stmts := body.Block.Stmts
		if strings.HasPrefix(s.Text[at(body.Loc):], "=>") && len(stmts) == 1 {
			if result, ok := stmts[0].Data.(*js.SReturn); ok {
				stmts = []js.Stmt{{Loc: result.ValueOrNil.Loc, Data: &js.SExpr{Value: result.ValueOrNil}}}
			}
		}
		d.members = s.statements(stmts, d.Test)
	}
	return d
}

func (d *declaration) body() *js.FnBody {
	return lo.CoalesceOrEmpty(lo.Map(d.call.Args[1:], func(e js.Expr, _ int) *js.FnBody { return bodyOf(e) })...)
}

var placeholder = lazy.Regexp(`%[psdifjoO#]|%\\\$|\\\$(\w|\\\.\w|#)+`)

// title returns a name as it is written, and a pattern for what it becomes.
func (s *Source) title(e js.Expr, table bool) (name, pattern string) {
	literal := func(text string) {
		text = oneLine(text)
		quoted := regexp.QuoteMeta(text)
		if table {
			quoted = strings.ReplaceAll(placeholder().ReplaceAllString(quoted, ".*"), "%%", "%")
		}
		name, pattern = name+text, pattern+quoted
	}
	computed := func(e js.Expr) {
		words := lo.Map(s.between(at(e.Loc), s.endOf(e, at(e.Loc))), func(t token, _ int) string { return t.text })
		name, pattern = name+"${"+oneLine(strings.Join(words, ""))+"}", pattern+".*"
	}
	switch d := e.Data.(type) {
	case *js.EString:
		literal(helpers.UTF16ToString(d.Value))
	case *js.ETemplate:
		literal(helpers.UTF16ToString(d.HeadCooked))
		for _, part := range d.Parts {
			computed(part.Value)
			literal(helpers.UTF16ToString(part.TailCooked))
		}
	default:
		computed(e)
	}
	return strings.TrimSpace(name), strings.TrimSpace(pattern)
}

// oneLine makes a title fit in a check.
func oneLine(title string) string {
	return strings.Map(func(c rune) rune { return lo.Ternary(c < ' ' || c == '\u00a0', ' ', c) }, title)
}
