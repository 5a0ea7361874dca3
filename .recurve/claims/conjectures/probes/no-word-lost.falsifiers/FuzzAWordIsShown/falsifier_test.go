package admission_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/recurve-go/recurve/admission"
)

// The fuzzer writes what stands before and after one word.
func FuzzAWordIsShown(f *testing.F) {
	f.Add("#", "\n- an item")
	f.Add("| a | b |\n|-|-|\n| R1 |", "| c | d")
	f.Add("<div><!-- a -->\n```go", "\nGiven a\nThen b\n```")
	f.Add("- **R1**: a [clarified: b] [NEEDS CLARIFICATION:", "] [background]")
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + " xyzzy " + after
		if goal, err := admission.Parse([]byte(text)); err == nil && utf8.ValidString(text) && !strings.Contains(reading(goal), "xyzzy") {
			t.Errorf("%q is read as\n%s", text, reading(goal))
		}
	})
}
