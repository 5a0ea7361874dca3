package javascript

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	js "github.com/ije/esbuild-internal/js_ast"
)

// A token is a word, a literal, a run of a template's text, or one character of punctuation.
// Tokens are cut here and not by the parser, since stored hashes must outlive its releases.
type token struct {
	start int
	text  string
}

func (t token) end() int { return t.start + len(t.text) }

// verbatim gives the length, by offset, of what only a parser can tell from code: regular expressions and JSX text.
func (s *Source) verbatim() map[int]int {
	lengths := map[int]int{}
	expressions(s.top, func(e js.Expr) bool {
		switch d := e.Data.(type) {
		case *js.ERegExp:
			lengths[at(e.Loc)] = len(d.Value)
		case *js.EJSXText:
			lengths[at(e.Loc)] = len(d.Raw)
		}
		return true
	})
	return lengths
}

func (s *Source) tokenise() {
	verbatim := s.verbatim()
	var resumes []bool // for each open brace, whether a template goes on after it
	for i := 0; i < len(s.Text); {
		rest, into, n := s.Text[i:], &s.tokens, verbatim[i]
		inTemplate := false
		if n == 0 && rest[0] == '}' && len(resumes) > 0 {
			inTemplate, resumes = resumes[len(resumes)-1], resumes[:len(resumes)-1]
		}
		switch {
		case n > 0:
		case strings.HasPrefix(rest, "//") || i == 0 && strings.HasPrefix(rest, "#!"):
			n, into = through(rest, 2, false, "\n"), &s.comments
		case strings.HasPrefix(rest, "/*"):
			n, into = through(rest, 2, false, "*/"), &s.comments
		case rest[0] == '"' || rest[0] == '\'':
			n = through(rest, 1, true, rest[:1], "\n")
		case rest[0] == '`' || inTemplate:
			if n = through(rest, 1, true, "`", "${"); rest[n-1] == '{' {
				resumes = append(resumes, true)
			}
		case rest[0] == '{':
			n, resumes = 1, append(resumes, false)
		default:
			for n = 1; n < len(rest) && inWord(rest[0]) && inWord(rest[n]); n++ {
			}
		}
		if strings.TrimSpace(rest[:n]) != "" {
			*into = append(*into, token{i, rest[:n]})
		}
		i += n
	}
}

func inWord(c byte) bool { return c >= utf8.RuneSelf || js.IsIdentifierContinue(rune(c)) }

// through returns the length of text up to and with the first of the ends.
func through(text string, from int, escapes bool, ends ...string) int {
	for i := from; i < len(text); i++ {
		for _, end := range ends {
			if strings.HasPrefix(text[i:], end) {
				return i + len(end)
			}
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// tokenAt is the index of the first token that ends after an offset.
func (s *Source) tokenAt(offset int) int {
	return sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].end() > offset })
}

func (s *Source) between(start, end int) []token { return s.tokens[s.tokenAt(start):s.tokenAt(end)] }

// endOf finds where the text of a node ends. The parser records only starts, so
// this reads on from the last of those, until brackets balance and nothing continues it.
func (s *Source) endOf(node any, start int) int {
	last := start
	walk(node, func(node any) bool {
		if l, ok := node.(loc); ok {
			last = max(last, at(l))
		}
		return true
	})
	depth, end, before := 0, start, ""
	for _, t := range s.tokens[s.tokenAt(start):] {
		newLine := s.line(t.start) > s.line(end) && before != "+" && t.text != "+"
		if depth <= 0 && before != "" && t.start > last && (newLine || t.text[0] == '}' || slices.Contains([]string{",", ";", ":", ")", "]"}, t.text)) {
			break
		}
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		end, before = t.end(), t.text
	}
	return end
}

// hash is long enough that an agent cannot find a second body for a deferred one.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

// hashTokens gives the same hash whatever the comments, the layout, the semicolons, the last
// commas and the kind of quotes. Deferrals and the ledger store it, so it must not change between releases.
func hashTokens(tokens []token) string {
	var words strings.Builder
	for i, t := range tokens {
		switch text := t.text; {
		case text == ";", text == "," && i+1 < len(tokens) && slices.Contains([]string{")", "]", "}"}, tokens[i+1].text):
		case len(text) > 1 && (text[0] == '"' || text[0] == '\''):
			words.WriteString(`"` + text[1:len(text)-1] + "\x00")
		case len(text) > 1 && strings.ContainsRune("`}/", rune(text[0])):
			words.WriteString(strings.ReplaceAll(text, "\r\n", "\n") + "\x00")
		default: // JSX text may be wrapped anywhere
			words.WriteString(strings.Join(strings.Fields(text), " ") + "\x00")
		}
	}
	return hash(words.String())
}
