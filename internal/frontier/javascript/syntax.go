package javascript

import (
	"fmt"
	"path"
	"reflect"
	"sort"
	"strings"
	"sync"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/helpers"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_parser"
	"github.com/ije/esbuild-internal/logger"
)

// A Source is a parsed file.
type Source struct {
	Path string
	Text string

	tree     js.AST
	top      []js.Stmt
	tokens   []token
	comments []token
	breaks   []int // the offset of each line feed
}

var defines = sync.OnceValue(func() config.ProcessedDefines { return config.ProcessDefines(nil) })

// Read parses a file in the dialect that its name implies. The error names the line.
func Read(name string, content []byte) (*Source, error) {
	s, ext := &Source{Path: name, Text: string(content)}, path.Ext(name)
	known := defines()
	options := config.Options{
		Defines: &known,
		JSX:     config.JSXOptions{Parse: !isTyped(name) || ext == ".tsx", Preserve: true},
		// These settings accept the most, and keep the tree closest to the text.
		TS: config.TSOptions{Parse: isTyped(name), Config: config.TSConfig{
			ExperimentalDecorators: config.True, UseDefineForClassFields: config.True, PreserveValueImports: config.True,
		}},
	}
	log := logger.NewDeferLog(logger.DeferLogNoVerboseOrDebug, nil)
	tree, ok := js_parser.Parse(log, logger.Source{Contents: s.Text, IdentifierName: "file"}, js_parser.OptionsFromConfig(&options))
	if !ok {
		return nil, firstError(name, log.Done())
	}
	s.tree = tree
	for _, part := range tree.Parts {
		s.top = append(s.top, part.Stmts...)
	}
	for i, c := range content {
		if c == '\n' {
			s.breaks = append(s.breaks, i)
		}
	}
	s.tokenise()
	return s, nil
}

func firstError(name string, messages []logger.Msg) error {
	for _, m := range messages {
		if m.Kind == logger.Error && m.Data.Location != nil {
			return fmt.Errorf("%s:%d: %s", name, m.Data.Location.Line, m.Data.Text)
		}
	}
	return fmt.Errorf("%s does not parse", name)
}

func (s *Source) line(offset int) int { return 1 + sort.SearchInts(s.breaks, offset) }

type loc = logger.Loc

func at(l loc) int { return int(l.Start) }

// walk visits the nodes below node, each before its own. It goes into one only if visit returns true.
// The parser has no walker, and reflection keeps up with the syntax that its releases add.
func walk(node any, visit func(node any) bool) { descend(reflect.ValueOf(node), visit) }

func descend(v reflect.Value, visit func(any) bool) {
	step := func(child reflect.Value) {
		if child.Kind() != reflect.Struct || visit(child.Interface()) {
			descend(child, visit)
		}
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		descend(v.Elem(), visit)
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
			step(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				step(field)
			}
		}
	}
}

// expressions visits every expression below node.
func expressions(node any, visit func(js.Expr) bool) {
	walk(node, func(node any) bool {
		e, ok := node.(js.Expr)
		return !ok || e.Data != nil && visit(e)
	})
}

func (s *Source) symbol(ref ast.Ref) string { return s.tree.Symbols[ref.InnerIndex].OriginalName }

// free reports whether the file uses a name without defining it.
func (s *Source) free(ref ast.Ref) bool {
	return s.tree.Symbols[ref.InnerIndex].Kind == ast.SymbolUnbound
}

// reference returns the name that an expression is.
func reference(e js.Expr) (ast.Ref, bool) {
	switch d := e.Data.(type) {
	case *js.EIdentifier:
		return d.Ref, true
	case *js.EImportIdentifier:
		return d.Ref, true
	}
	return ast.Ref{}, false
}

// dotted spells a name such as process.env.CI, however its parts are written; or "" for another expression.
func (s *Source) dotted(e js.Expr) string {
	member := func(target js.Expr, name string) string {
		if owner := s.dotted(target); owner != "" && name != "" {
			return owner + "." + name
		}
		return ""
	}
	if ref, ok := reference(e); ok {
		return s.symbol(ref)
	}
	switch d := e.Data.(type) {
	case *js.EImportMeta:
		return "import.meta"
	case *js.EDot:
		return member(d.Target, d.Name)
	case *js.EIndex:
		name, _ := constant(d.Index)
		return member(d.Target, name)
	}
	return ""
}

// constant reads a string literal. The parser has already joined sums of them.
func constant(e js.Expr) (string, bool) {
	if text, ok := e.Data.(*js.EString); ok {
		return helpers.UTF16ToString(text.Value), true
	}
	return "", false
}

// bodyOf returns the body of a function expression, or nil.
func bodyOf(e js.Expr) *js.FnBody {
	switch d := e.Data.(type) {
	case *js.EFunction:
		return &d.Fn.Body
	case *js.EArrow:
		return &d.Body
	}
	return nil
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
