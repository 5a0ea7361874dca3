package check_test

import (
	"testing"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/internal/check"
)

func TestNoEncodingHidesAPattern(t *testing.T) {
	for _, c := range []struct {
		why, content, lacks string
		state               check.State
	}{
		{"UTF-16 with no mark", "x\x00\n\x00N\x00O\x00", "^NO$", check.Unmet},
		{"UTF-32", "\x00\x00\xfe\xff\x00\x00\x00N\x00\x00\x00O", "^NO$", check.Unmet},
		{"UTF-8 after UTF-16", "\xff\xfex\x00\n\x00NO\n", "^NO$", check.Unmet},
		{"CR alone", "x\rNO\r", "^NO$", check.Unmet},
		{"a pattern about CR", "x\r\n", `\r$`, check.Unmet},
		{"a backslash before an r", "a\\r\r\n", `\\r$`, check.Unmet},
		{"CRLF is no space", "x\r\n", `[^x\n]$`, check.Met},
		{"a mark is no text", "\xff\xfex\x00", `[^x]`, check.Met},
	} {
		if v := check.File(claims.FileCheck{Path: "f", Lacks: c.lacks}, []string{"f"}, map[string][]byte{"f": []byte(c.content)}); v.State != c.state {
			t.Errorf("%s: got state %d, %q; want %d", c.why, v.State, v.Reason, c.state)
		}
	}
}
