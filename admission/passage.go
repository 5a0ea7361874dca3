package admission

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A passage is text that knows where in the source each of its bytes is.
type passage struct {
	text string
	at   []int
}

// unseen is what pasting leaves in a text: colour codes, characters with no width, and spaces that look like plain ones.
var unseen = lazy.Regexp(`\x1b\[[\d;]*m|[\x{ad}\x{200b}\x{feff}]|([\x{a0}\x{202f}])`)

// excerpt joins lines of the source as a reader sees them, without the space around each.
func excerpt(source string, lines ...span) passage {
	return join(lo.Map(lines, func(line span, _ int) passage {
		var text []byte
		var at []int
		done := line.start
		keep := func(end int) {
			text, at = append(text, source[done:end]...), append(at, lo.RangeFrom(done, end-done)...)
		}
		for _, m := range unseen().FindAllStringSubmatchIndex(source[line.start:line.end], -1) {
			start := line.start + m[0]
			if keep(start); m[2] != -1 {
				text, at = append(text, ' '), append(at, start)
			}
			done = line.start + m[1]
		}
		keep(line.end)
		return passage{string(text), at}.trim()
	})...)
}

func join(parts ...passage) passage {
	var text strings.Builder
	var at []int
	for _, part := range parts {
		if part.text != "" && len(at) > 0 {
			text.WriteByte('\n')
			at = append(at, at[len(at)-1])
		}
		text.WriteString(part.text)
		at = append(at, part.at...)
	}
	return passage{text.String(), at}
}

func (p passage) slice(start, end int) passage { return passage{p.text[start:end], p.at[start:end]} }

func (p passage) from(start int) passage { return p.slice(start, len(p.text)) }

func (p passage) trim() passage {
	p = p.from(len(p.text) - len(strings.TrimLeftFunc(p.text, unicode.IsSpace)))
	return p.slice(0, len(strings.TrimRightFunc(p.text, unicode.IsSpace)))
}

// without drops what an anchored pattern matches.
func (p passage) without(prefix *regexp.Regexp) passage {
	return p.from(len(prefix.FindString(p.text)))
}

// split cuts before each of the ascending positions, and leaves out empty parts.
func (p passage) split(cuts []int) []passage {
	var parts []passage
	start := 0
	for _, end := range append(slices.Clip(cuts), len(p.text)) {
		if part := p.slice(start, end).trim(); part.text != "" {
			parts = append(parts, part)
		}
		start = end
	}
	return parts
}

// span is where in the source a passage that is not empty lies.
func (p passage) span() span { return span{p.at[0], p.at[len(p.at)-1] + 1} }

var bold = lazy.Regexp("`[^`]*`|" + `\B\*\*([^\s*](?:[^*]|\*[^*])*?)\*\*`)

// plain puts text on one line, without the marks of bold type.
func plain(text string) string {
	text = oneLine(norm.NFC.String(strings.ReplaceAll(text, "\\\n", " ")))
	if !strings.Contains(text, "**") {
		return text
	}
	return bold().ReplaceAllStringFunc(text, func(match string) string { return strings.Trim(match, "*") })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// set makes a set of the words of a text.
func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}
