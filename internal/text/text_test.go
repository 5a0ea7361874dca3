package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/internal/text"
)

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{text.Clean("\x1b[31mred\x1b[0m\tx\r\n"), "red\tx\n"},
		{text.Clean("a\x1b]0;title\ab\u202ec\x00"), "abc"},
		{text.Clean("żółć 日本語 ✓ \xff"), "żółć 日本語 ✓ \uFFFD"},
		{text.Line(" a\n\tb\u2028c "), "a b c"},
		{text.Indent("a\r\n# b\n\n", 2), "  a\n  # b"},
		{text.Count(0, "claim"), "0 claims"},
		{text.Count(1, "claim"), "1 claim"},
		{text.List([]string{"a", "b\nc"}, 2), "a, b c"},
		{text.List([]string{"a", "b", "c"}, 1), "a and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestCleanLeavesNoControl(t *testing.T) {
	pieces := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b", "[", "]", "2J", "\x9b", "\u009b", "\u009c", "✓", "\x1bP", "\x1b_", "\r", "\xc2"})))
	seeded.Check(t, func(t *rapid.T) {
		got := text.Clean(strings.Join(pieces.Draw(t, "pieces"), ""))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestLinesDoNotDependOnHowOutputIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.StringMatching(`[ab\n]{0,5}`)).Draw(t, "pieces")
		var lines text.Lines
		var got []string
		take := func(line []byte) { got = append(got, string(line)) }
		for _, piece := range pieces {
			lines.Feed([]byte(piece), text.Past(1<<20), take)
		}
		lines.Flush(take)
		if want := slices.Collect(strings.Lines(strings.Join(pieces, ""))); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestALongLineComesInParts(t *testing.T) {
	var lines text.Lines
	var got []string
	for _, piece := range []string{"abc", "de", "f\ng"} {
		lines.Feed([]byte(piece), text.Past(3), func(line []byte) { got = append(got, string(line)) })
	}
	if !slices.Equal(got, []string{"abcde", "f\n"}) {
		t.Errorf("%q", got)
	}
}
