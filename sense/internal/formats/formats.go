// Package formats reads the reports that test runners and coverage tools write:
// JUnit XML and TAP; LCOV, Cobertura, and the JSON of Istanbul and coverage.py.
// It takes bytes, in time and memory that grow in step with them, and opens no file.
package formats

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one report. Longer names and messages are cut; beyond the others it is refused.
const (
	MaxSize    = 256 << 20
	MaxTests   = 1_000_000
	MaxDepth   = 64 // of XML elements, and of TAP subtests
	MaxName    = 1 << 10
	MaxMessage = 4 << 10
)

// An Error says why a report cannot be trusted, and where.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

func errorAt(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// A document is a report as text, unless it is XML, which names its own encoding.
type document struct {
	text  string
	first byte // after any white space
}

func open(data []byte) (document, error) {
	if len(data) > MaxSize {
		return document{}, errorAt(1, "it is larger than %d MiB; split it into several", MaxSize>>20)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // the decoders replace what they cannot read
	text := string(data)
	if rest := strings.TrimSpace(text); rest != "" {
		return document{text, rest[0]}, nil
	}
	return document{}, errorAt(1, "it is empty")
}

// clip returns valid text that shares no memory with the report.
func clip(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
}
