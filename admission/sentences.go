package admission

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	// bullet is a checkbox, or the start of an item that Markdown does not take for one.
	bullet = lazy.Regexp(`^(?:[•◦▪▫‣·●○☐☑☒✓✔✅][\pZ\t]*|(?:[-*+–—]|\[[ xX]?\]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|\d{1,3}\.(?:\d+\.?)*)(?:[\pZ\t]+|$))+`)
	field  = lazy.Regexp(`^\*\*[^*\n]{1,40}(?::\*\*|\*\*:)`)
	// opaque is text inside which nothing ends.
	opaque      = lazy.Regexp("``.+?``|`[^`]*`|" + `(?s:<!--.*?-->)|\[(?:\\.|[^\]\[\\])*\]|"[^"]{0,200}"|“[^”]{0,200}”|\([^()]{0,200}\)`)
	lastStop    = lazy.Regexp(`[.!?]["”)*]*$`)
	sentenceEnd = lazy.Regexp(`[.!?]+[*_'’]*[\s\pZ]+|[。！？]`)

	abbreviations = set("e.g i.e eg ie vs cf approx incl excl resp esp fig mr mrs ms dr st a.m p.m u.s a.k.a w.r.t")
	// These end a sentence only before a capital.
	shortForms = set("etc min max sec no ca al inc ltd")
	// No sentence ends with one of these, and no wrapped line starts with a capitalised opener.
	dangling = set("a an the and or but of to in on at by for from with without that which if when than as is are be must should shall not into within its their every each")
	openers  = set("The A An Each Every All No When If It We Users Add Make Remove")
	joiners  = set("and or but of to than that which with without within so because unless into from is are must should shall")
)

// statements splits a paragraph. An item is one statement, however many sentences it has.
func statements(paragraph passage, isItem bool) []passage {
	var parts []passage
	for i, part := range paragraph.split(lineStarts(paragraph.text, isItem)) {
		body := part.without(bullet())
		if id, _ := leadingID(body.text); id != "" || isItem && i == 0 || len(body.text) < len(part.text) || isMetadata(body.text) {
			parts = append(parts, body)
		} else {
			parts = append(parts, body.split(sentenceStarts(body.text))...)
		}
	}
	return lo.Filter(parts, func(p passage, _ int) bool { return p.text != "" })
}

// masked blanks out the inside of code, quotes and brackets, and keeps every position.
func masked(text string) string {
	// Marks go first, so that a quote in an answer pairs with none outside it.
	text = marks().ReplaceAllStringFunc(text, func(match string) string {
		inner := strings.TrimSpace(strings.TrimSuffix(match, "("))
		return strings.Replace(match, inner, strings.Repeat("X", len(inner)), 1)
	})
	return opaque().ReplaceAllStringFunc(text, func(match string) string {
		blank := strings.Repeat("X", len(match))
		// A quotation may take its sentence's full stop inside.
		if inner := strings.TrimRight(match, `"”)`); inner != match && strings.HasSuffix(inner, ".") {
			return blank[1:] + "."
		}
		return blank
	})
}

// lineStarts finds the lines that begin something new, as against those that were wrapped.
func lineStarts(text string, isItem bool) []int {
	if !strings.Contains(text, "\n") {
		return nil
	}
	var cuts []int
	mask := masked(text)
	unpunctuated := !isItem && !lastStop().MatchString(unmarked(text))
	previous, at := "", 0
	for line := range strings.Lines(text) {
		quoted := at > 0 && mask[at-1] != '\n'
		id, _ := leadingID(line)
		marked := id != "" || field().MatchString(line) || bullet().MatchString(line) && !wraps(previous) || step().MatchString(line)
		if marked && !insideMark(text[:at]) || !quoted && !isItem && standsAlone(previous, line, unpunctuated) {
			cuts = append(cuts, at)
		}
		previous, at = strings.TrimSpace(unmarked(line)), at+len(line)
	}
	return cuts
}

// insideMark reports whether a bracket or a comment is still open near the end of text.
func insideMark(text string) bool {
	text = unmarked(text[max(0, len(text)-500):])
	return strings.LastIndex(text, answerOpen) > strings.LastIndex(text, "]") || strings.LastIndex(text, "<!--") > strings.LastIndex(text, "-->")
}

func wraps(line string) bool { return dangling[lo.LastOrEmpty(strings.Fields(line))] }

// standsAlone tells a list of bare lines from wrapped prose.
func standsAlone(previous, line string, unpunctuated bool) bool {
	const wrapWidth = 70
	first := lo.FirstOrEmpty(strings.Fields(line))
	switch {
	case wraps(previous) || strings.HasSuffix(previous, ",") || joiners[first] || strings.HasPrefix(line, "|"):
		return false
	case openers[first]:
		return true
	case !unpunctuated:
		return false
	}
	return startsUpper(line) || !startsUpper(previous) && len(previous) < wrapWidth
}

func startsUpper(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

func sentenceStarts(text string) []int {
	var cuts []int
	mask := masked(text)
	for _, end := range sentenceEnd().FindAllStringIndex(mask, -1) {
		before, after := mask[:end[0]], text[end[1]:]
		word := strings.ToLower(before[strings.LastIndexAny(before, " \n")+1:])
		unit := word == "ms" && strings.HasSuffix(before, "ms")
		quoted := text[end[0]] != mask[end[0]]
		switch {
		case end[1] <= lo.LastOrEmpty(cuts):
		case trailingMarks().MatchString(after):
			cuts = append(cuts, end[1]+len(trailingMarks().FindString(after)))
		case abbreviations[word] && !unit:
		case (shortForms[word] || quoted || strings.HasPrefix(mask[end[0]:], "..")) && !startsUpper(after):
		default:
			cuts = append(cuts, end[1])
		}
	}
	return cuts
}
