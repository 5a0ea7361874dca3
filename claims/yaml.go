package claims

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one YAML file.
const (
	maxFileSize = 8 << 20
	maxNesting  = 32
	maxIndent   = 200
)

// decode reads one YAML document into the struct at v, and refuses keys that it lacks.
func decode(file string, data []byte, v any) (*document, error) {
	if len(data) > maxFileSize {
		return nil, &Error{file, 1, "the file is larger than 8 MiB", "split it into several suites"}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, &Error{file, 1, err.Error(), "save the file as UTF-8"}
	}
	tokens := lexer.Tokenize(string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	if deep := tooDeep(tokens); deep != nil {
		return nil, &Error{file, deep.Position.Line, "values are nested too deeply", "no key takes more than a list or a mapping"}
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, explain(file, err, v)
	}
	doc := &document{file: file}
	for _, d := range parsed.Docs {
		if d.Body == nil || d.Body.Type() == ast.DirectiveType {
			continue
		}
		if doc.root != nil {
			return nil, &Error{file, d.Body.GetToken().Position.Line, "a second YAML document starts here", "remove the --- line before it"}
		}
		doc.root = d.Body
	}
	if doc.root != nil {
		if err := yaml.NodeToValue(doc.root, v, yaml.Strict()); err != nil {
			return nil, explain(file, err, v)
		}
	}
	return doc, nil
}

// tooDeep finds nesting that would make the parser crawl.
func tooDeep(tokens token.Tokens) *token.Token {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if depth > maxNesting || t.Type == token.SequenceEntryType && t.Position.Column > maxIndent {
			return t
		}
	}
	return nil
}

// explain rewords the YAML library's error, which speaks of Go types.
func explain(file string, err error, v any) error {
	e := &Error{File: file, Problem: err.Error(), Fix: "check the indentation, and quote text that holds a colon or starts with * or {"}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		e.Line, e.Problem = located.GetToken().Position.Line, located.GetMessage()
	}
	if unknown, ok := errors.AsType[*yaml.UnknownFieldError](err); ok {
		key, known := unknown.Token.Value, keys(reflect.TypeOf(v))
		e.Problem, e.Fix = "unknown key "+quote(key), suggest(key, known, "the keys of this file are "+strings.Join(known, ", "))
		if slices.Contains(known, key) {
			e.Fix = "it belongs at another level; check the indentation"
		}
	}
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		e.Problem, e.Fix = "this value has the wrong type", "write "+describe(wrong.DstType)
	}
	if wrong, ok := errors.AsType[*yaml.UnexpectedNodeTypeError](err); ok {
		e.Problem, e.Fix = "this value has the wrong shape", "write keys with values, as in `key: value`"
		if wrong.Expected == ast.SequenceType {
			e.Fix = "write a list, as in [a, b], or one `- item` a line"
		}
	}
	if strings.Contains(e.Problem, "already defined") {
		e.Fix = "keep one of the two"
	}
	return e
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[Duration]():
		return "a duration, such as 30s or 5m"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "text, in quotes if it starts with [ or {"
	}
	return "a number"
}

// keys lists every key that may appear in a file of type t.
func keys(t reflect.Type) []string {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return keys(t.Elem())
	case reflect.Struct:
		var names []string
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "-" && name != "" {
				names = append(append(names, name), keys(field.Type)...)
			}
		}
		return names
	}
	return nil
}

// A Duration is written with its unit, as in 30s.
type Duration time.Duration

// UnmarshalYAML reports a bad duration with its line, which the library's own decoder leaves out.
func (d *Duration) UnmarshalYAML(node ast.Node) error {
	parsed, err := time.ParseDuration(node.GetToken().Value)
	if err != nil || parsed <= 0 {
		return &yaml.TypeError{DstType: reflect.TypeFor[Duration](), SrcType: reflect.TypeFor[string](), Token: node.GetToken()}
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText writes the duration with its unit.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func encode(header string, v any) []byte {
	body, err := yaml.MarshalWithOptions(v, yaml.IndentSequence(true))
	if err != nil {
		panic(fmt.Sprintf("claims: %T cannot be YAML: %v", v, err))
	}
	return append([]byte("# "+header+"\n"), body...)
}
