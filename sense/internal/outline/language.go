package outline

import (
	"path"
	"regexp"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A language says how to tell its code from its comments and strings, and where its blocks end.
type language struct {
	literals func() *regexp.Regexp // its first group is a comment
	indented bool
	compiled bool // it runs nothing outside functions
}

// Every literal may also end with the file, so that one that is left open is read only once.
const (
	slashComments = `//.*|/\*(?s:.*?)(?:\*/|\z)`
	hashComments  = `\B#.*|(?m:^=(?:pod|head\d|begin)(?s:.*?)(?:^=cut|^=end|\z))`
	longStrings   = `"""(?s:.*?)(?:"""|\z)|'''(?s:.*?)(?:'''|\z)`
	lineString    = `"(?:\\(?s:.)|[^"\\\n])*"?`
	rustString    = `\bb?r#+"(?s:.*?)(?:"#+|\z)|\bb?r"[^"]*"?|"(?:\\(?s:.)|[^"\\])*"?`
	character     = `'(?:\\.[^'\n]{0,8}|[^'\\\n])'`
	otherQuotes   = `'(?:\\.|[^'\\\n])*'?|` + "`(?:\\\\.|[^`\\\\])*`?"
	preprocessor  = `(?m:^[ \t]*#(?:\\\r?\n|.)*)`
)

func literals(comments string, others ...string) func() *regexp.Regexp {
	return lazy.Regexp("(" + comments + ")|" + strings.Join(others, "|"))
}

// languages is by extension. Those with no literals are source that this package cannot outline.
var languages = byExtension(map[string]language{
	"c h cc cpp cxx hh hpp hxx inl ipp tpp cu": {literals: literals(slashComments, preprocessor, lineString, character), compiled: true},
	"rs":                      {literals: literals(slashComments, rustString, character), compiled: true},
	"java":                    {literals: literals(slashComments, longStrings, lineString, character), compiled: true},
	"cs kt swift scala zig d": {literals: literals(slashComments, longStrings, lineString, character)},
	"js jsx mjs cjs ts tsx mts cts php dart groovy": {literals: literals(slashComments, longStrings, lineString, otherQuotes)},
	"pl pm t":      {literals: literals(`(?m:(?:^|[ \t])#.*|^=\w(?s:.*?)(?:^=cut|\z))`, lineString, otherQuotes)},
	"py rb ex exs": {literals: literals(hashComments, longStrings, lineString, otherQuotes), indented: true},
	"m mm lua r hs ml erl clj jl nim cr elm fs vb f90 adb pas vue svelte sol bats": {},
})

func byExtension(groups map[string]language) map[string]language {
	all := map[string]language{}
	for extensions, l := range groups {
		for ending := range strings.FieldsSeq(extensions) {
			all["."+ending] = l
		}
	}
	return all
}

// Compilers also take .C, .CPP and .F90.
func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsSource reports whether the name is that of source code in a known language other than Go.
func IsSource(name string) bool {
	_, known := languages[extension(name)]
	return known
}

// mask returns two texts with the lines and offsets of the source: one
// without comments, whose strings have no white space, and one without either.
func (l language) mask(source string) (plain, code string) {
	p, c := []byte(source), []byte(source)
	for _, at := range l.literals().FindAllStringSubmatchIndex(source, -1) {
		for i := at[0]; i < at[1]; i++ {
			switch comment := at[2] >= 0; {
			case p[i] == '\n' || p[i] == '\r':
			case comment:
				p[i], c[i] = ' ', ' '
			case p[i] == ' ' && source[at[1]-1] == source[at[0]]: // between quotes
				p[i] = 0
			default:
				c[i] = ' '
			}
		}
	}
	return string(p), string(c)
}
