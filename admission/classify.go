package admission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// The marks that the interview writes, and that an owner may type.
const (
	answerOpen     = "[clarified: "
	backgroundMark = "[background]"
	markPattern    = `(?i:\[clarified:\s(?:\\.|[^\]\\])*\]|\[background\])`
	unclearPattern = `(?i:\[NEEDS\sCLARIFICATION:?\s*([^\]]*)\])`
)

var (
	// marks also matches code, so that a mark inside it is passed over.
	marks         = lazy.Regexp("`[^`]*`|" + `\s*(` + markPattern + "|" + unclearPattern + `|(?s:<!--.*?-->))\(?`)
	trailingMarks = lazy.Regexp(`^(?:\s*(?:` + markPattern + "|" + unclearPattern + `))+`)
	anyMark       = lazy.Regexp(`\s*` + markPattern)
	unclear       = lazy.Regexp(`\s*` + unclearPattern)
	escaped       = lazy.Regexp(`\\([][\\|])`)
	lineEnd       = lazy.Regexp(`\r\n?|\n`)
)

// unmarked is a text as it was before any reply, which must not change how it is split.
func unmarked(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return anyMark().ReplaceAllString(text, "")
}

// classify sorts the pieces into assertions and asides.
func (g *Goal) classify(pieces []piece) error {
	ends := lineEnd().FindAllStringIndex(g.source, -1)
	lineOf := func(p passage) int {
		above, _ := slices.BinarySearchFunc(ends, p.at[0], func(end []int, at int) int { return cmp.Compare(end[0], at) })
		return above + 1
	}
	g.Assertions, g.Asides = []Assertion{}, []Aside{}
	aside := func(kind Kind, p passage) { g.Asides = append(g.Asides, Aside{kind, plain(p.text), lineOf(p)}) }
	for _, p := range pieces {
		if p.kind != "" {
			aside(p.kind, p.passage)
			continue
		}
		a, comments := readAssertion(p)
		switch a.Line = lineOf(p.passage); {
		case a.Text == "" && len(comments) > 0:
			aside(Comment, p.passage)
			continue
		case a.marked || a.Text == "" || a.ID == "" && a.Answer == "" && isBackground(p, a.Text):
			if a.marked { // it still counts when ids are given, so that marking it renames no other
				g.Assertions = append(g.Assertions, a)
			}
			g.Asides = append(g.Asides, Aside{Background, plain(p.label + p.text), a.Line})
			continue
		case len(g.Assertions) >= MaxAssertions:
			return &Error{a.Line, "the goal has more than 50,000 assertions", "split it into several goals"}
		case len(a.String()) > MaxAssertionSize:
			return &Error{a.Line, "this assertion is longer than 8 KiB", "split it, or put data in a code block"}
		}
		g.Assertions = append(g.Assertions, a)
		for _, c := range comments {
			aside(Comment, c)
		}
	}
	err := assignIDs(g.Assertions)
	g.Assertions = slices.DeleteFunc(g.Assertions, func(a Assertion) bool { return a.marked })
	return err
}

// readAssertion takes the id, the marks and the comments out of a piece.
func readAssertion(p piece) (a Assertion, comments []passage) {
	body := p.passage
	a = Assertion{ID: p.id, Context: p.context, end: body.span().end}
	if id, rest := leadingID(body.text); p.id == "" && p.label == "" {
		a.ID, body = id, body.from(rest)
	}
	var text strings.Builder
	var answers []string
	done := 0
	for _, m := range marks().FindAllStringSubmatchIndex(body.text, -1) {
		if m[2] == -1 {
			continue
		}
		mark := body.slice(m[2], m[3])
		switch {
		case m[4] != -1:
			a.answers = append(a.answers, openPoint{mark.span(), false})
			continue
		case strings.HasPrefix(mark.text, "<"):
			comments = append(comments, mark)
		case m[1] > m[3]: // a link
			continue
		case strings.EqualFold(mark.text, backgroundMark):
			a.marked = true
		default:
			a.answers = append(a.answers, openPoint{mark.span(), true})
			answers = append(answers, escaped().ReplaceAllString(oneLine(mark.text[len(answerOpen):len(mark.text)-1]), "$1"))
		}
		text.WriteString(body.text[done:m[0]])
		done = m[3]
	}
	a.Text = plain(p.label + text.String() + body.text[done:])
	a.Answer = strings.Join(answers, "; ")
	return a, comments
}
