package report

import (
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// Markdown writes the outline for a pull request or a chat. No string in it becomes a link, an image, a mention or HTML.
func (o Outline) Markdown() string {
	return strings.Join(lo.Map(o, func(s Section, _ int) string {
		return "## " + prose(s.Title) + "\n\n" + strings.Join(lo.Map(s.Entries, Entry.markdown), "")
	}), "\n")
}

func (e Entry) markdown(int) string {
	parts := []string{lo.Ternary(e.Label == "", "", "**"+prose(e.Label)+"**"), prose(e.Text), lo.Ternary(e.Command == "", "", code(e.Command))}
	item := "- " + strings.Join(lo.Compact(parts), " ") + "\n"
	for _, detail := range e.Details {
		item += "  - " + prose(detail) + "\n"
	}
	if e.Output != "" {
		fence := fenceFor(e.Output, "```")
		item += text.Indent(fence+"text\n"+strings.TrimRight(e.Output, "\n")+"\n"+fence, 2) + "\n"
	}
	return item
}

var (
	// Forges link these even if they are escaped, but never in code.
	linkable = lazy.Regexp(`(?i)@|://|www\.|#\d|\bgh-\d`)
	inline   = lazy.Regexp("[\\\\`*_\\[\\]<>|&~#$]")
	opener   = lazy.Regexp(`^(\d*)([-+=.)])`) // of a list or a rule
)

func prose(line string) string {
	words := lo.Map(strings.Fields(line), func(word string, _ int) string {
		return lo.Ternary(linkable().MatchString(word), code(word), inline().ReplaceAllString(word, `\$0`))
	})
	return opener().ReplaceAllString(strings.Join(words, " "), `$1\$2`)
}

func code(s string) string {
	fence := fenceFor(s, "`")
	pad := lo.Ternary(len(fence) > 1, " ", "")
	return fence + pad + s + pad + fence
}

// fenceFor returns a run of backticks that s cannot close.
func fenceFor(s, fence string) string {
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence
}
