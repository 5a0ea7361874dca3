package report

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/seeded"
)

func TestTextStaysTextInMarkdown(t *testing.T) {
	pieces := strings.Fields("` `` ``` ~~~ * ** _ [ ] (x) ![ <b> <!-- &amp; | \\ # #1 - + = --- 1. 2) > $ a @you a@b.org http://example.com www.example.com [x]: [x]")
	markup := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append(pieces, " ", " ", "\n", "\n\n", "\r", "\t", "    ")), 0, 10), func(parts []string) string {
		return strings.Join(parts, "")
	})
	tags, code := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`</?code>`)
	render := func(text string) (shape, words string) {
		var o Outline
		o.add("T "+text, Entry{Text: text + "t", Command: "c" + text, Details: []string{text + "d"}, Output: text + "o"}, Entry{Label: "L", Text: "last"})
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(o.Markdown()), &page); err != nil {
			t.Fatal(err)
		}
		shape = strings.Join(tags.FindAllString(code.ReplaceAllString(page.String(), ""), -1), "")
		return shape, squeeze(html.UnescapeString(tags.ReplaceAllString(page.String(), "")))
	}
	plainShape, _ := render("")
	seeded.Check(t, func(t *rapid.T) {
		text := markup.Draw(t, "text")
		shape, words := render(text)
		if want := squeeze(strings.ReplaceAll("T%%tc%%d%oLlast", "%", text)); shape != plainShape || words != want {
			t.Fatalf("it has the shape %s and reads %q, want %s and %q", shape, words, plainShape, want)
		}
	})
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
