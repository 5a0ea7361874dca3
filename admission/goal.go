// Package admission decides whether a goal in plain words can be checked. It
// splits the goal into assertions, has a [Rater] rate each, and turns the ratings
// into a verdict and a worklist. It does no I/O.
package admission

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one goal. Sizes are in bytes.
const (
	MaxGoalSize      = 4 << 20
	MaxAssertions    = 50_000
	MaxAssertionSize = 8 << 10
)

// A Goal is a parsed Markdown or plain text. Every word in it belongs to an assertion or to an aside.
type Goal struct {
	Assertions []Assertion
	Asides     []Aside

	bom, source string
}

// An Assertion is one thing that the goal asks for.
type Assertion struct {
	// ID is the one that the goal gives. Otherwise it is made from Context and Text, and lasts as long as they do.
	ID   string `json:"id"`
	Text string `json:"text"`
	Line int    `json:"line"`
	// Context is the lead-in of its list, or the other cells of its row.
	Context string `json:"context,omitempty"`
	// Answer is what the owner added to make it checkable.
	Answer string `json:"answer,omitempty"`

	end     int // where a mark is added
	answers []openPoint
	marked  bool // as background
}

// An openPoint is a mark that an answer may replace: a request for one, or an earlier one.
type openPoint struct {
	span
	answered bool
}

// String is all that the assertion says, on one line.
func (a Assertion) String() string {
	s := strings.TrimSpace(a.Context + " " + a.Text)
	if a.Answer != "" {
		s += " " + answerOpen + a.Answer + "]"
	}
	return s
}

// An Aside is a part of the goal that asks for nothing.
type Aside struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	Line int    `json:"line"`
}

// A Kind says why a text is not an assertion.
type Kind string

// The kinds of aside.
const (
	Heading    Kind = "heading"
	Code       Kind = "code"
	Comment    Kind = "comment"
	Background Kind = "background"
	LeadIn     Kind = "lead-in" // it is the Context of the assertions below it
)

// An Error is a fault in a goal's text.
type Error struct {
	Line         int
	Problem, Fix string
}

// Error gives the line, the problem and the fix.
func (e *Error) Error() string { return fmt.Sprintf("line %d: %s; %s", e.Line, e.Problem, e.Fix) }

// A span is a range of bytes.
type span struct{ start, end int }

// Parse reads a goal, in UTF-8 or with a byte order mark. Its error is an [*Error].
func Parse(data []byte) (*Goal, error) {
	if len(data) > MaxGoalSize {
		return nil, &Error{1, "the goal is larger than 4 MiB", "split it into several goals"}
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	g := &Goal{source: string(text)}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		g.bom = byteOrderMark
	}
	if err := g.classify(joinScenarios(readBlocks(g.source))); err != nil {
		return nil, err
	}
	return g, nil
}

// Bytes is the goal's text, in UTF-8.
func (g *Goal) Bytes() []byte { return []byte(g.bom + g.source) }

const byteOrderMark = "\uFEFF"

// decode refuses bytes that are not text, since writing an answer back would destroy them.
func decode(data []byte) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Error{i + 1, "this is not UTF-8 text", "save the file as Markdown or plain text, in UTF-8"}
		}
	}
	return text, nil
}
