package claims

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// The limits of one YAML file.
const (
	maxFileSize = 8 << 20
	maxNesting  = 32
)

// decode reads one YAML document into the struct at v, and refuses keys that it lacks.
func decode(file string, data []byte, v any) (*document, error) {
	if len(data) > maxFileSize {
		return nil, &Error{file, 1, "the file is larger than 8 MiB", "split it into several suites"}
	}
	source := strings.ReplaceAll(text.Decode(data), "\r\n", "\n")
	tokens := lexer.Tokenize(source)
	if deep := tooDeep(tokens); deep != nil {
		return nil, &Error{file, deep.Position.Line, "values are nested too deeply", "no key takes more than a list or a mapping"}
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, explain(file, source, err)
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
	bind(doc, v)
	// A newer format explains whatever else is not understood.
	if version := reflect.ValueOf(v).Elem().FieldByName("Version"); version.IsValid() && version.Int() > formatVersion {
		return nil, &Error{file, doc.line(at("version")), fmt.Sprintf("format version %d is newer than this recurve reads", version.Int()), "upgrade recurve"}
	}
	return doc, doc.err()
}

// tooDeep finds nesting that would make the parser crawl.
func tooDeep(tokens token.Tokens) *token.Token {
	var brackets, onLine, line int
	for _, t := range tokens {
		if t.Position.Line != line {
			line, onLine = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.CollectEntryType:
			onLine = 0
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType, token.AnchorType, token.TagType:
			onLine++
		}
		if max(brackets, onLine) > maxNesting {
			return t
		}
	}
	return nil
}

// explain gives the parser's error a line and a fix.
func explain(file, text string, err error) error {
	e := &Error{File: file, Problem: err.Error(), Fix: "check the indentation, and quote text that holds a colon or starts with * or {"}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		e.Line, e.Problem = located.GetToken().Position.Line, located.GetMessage()
	}
	line := lo.NthOrEmpty(strings.Split(text, "\n"), e.Line-1)
	switch {
	case strings.Contains(e.Problem, "already defined"):
		e.Fix = "keep one of the two"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		e.Fix = "indent with spaces, not tabs"
	case strings.Contains(line, "\u00a0"):
		e.Fix = "replace the no-break spaces on this line with plain ones"
	case strings.HasPrefix(line, "```"):
		e.Fix = "remove the Markdown fence"
	}
	return e
}

// A Duration is written with its unit, as in 30s.
type Duration time.Duration

// MarshalText writes the duration with its unit.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalJSON reads what MarshalText wrote.
func (d *Duration) UnmarshalJSON(quoted []byte) error {
	parsed, err := time.ParseDuration(strings.Trim(string(quoted), `"`))
	*d = Duration(parsed)
	return err
}

var plain = lazy.Regexp(`^[\pL\pN./]([\pL\pN./_,()' -]*[\pL\pN./)])?$`)

// encodeText quotes all but plain words, since the library's block style loses spaces and line ends.
func encodeText(s string) ([]byte, error) {
	if !plain().MatchString(s) || token.IsNeedQuoted(s) || strings.HasPrefix(s, "...") {
		s = strconv.Quote(s)
	}
	return []byte(s), nil
}

func encode(header string, v any) []byte {
	return []byte("# " + header + "\n" + marshal(v, yaml.IndentSequence(true), yaml.CustomMarshaler(encodeText)))
}

func marshal(v any, options ...yaml.EncodeOption) string {
	body, err := yaml.MarshalWithOptions(v, options...)
	if err != nil {
		panic(fmt.Sprintf("claims: %T cannot be YAML: %v", v, err))
	}
	// Written as it is, this character would be taken for a damaged byte. It is always in quotes.
	return strings.ReplaceAll(string(body), "\uFFFD", `\ufffd`)
}
