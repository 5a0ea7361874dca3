package claims_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/seeded"
)

const (
	flowA  = "{id: a, says: s, run: x}"
	flowB  = "{id: b, says: t, run: z}"
	flowN  = "{id: new, says: It holds., run: ls}"
	blockN = "  - id: new\n    says: It holds.\n    run: ls\n"
)

// layouts gives suites as people write them, each with what it becomes.
var layouts = map[string][2]string{
	"no file":         {"", "claims:\n" + blockN},
	"only comments":   {"# mine\n---\n", "# mine\n---\nclaims:\n" + blockN},
	"no list":         {"claims: # none yet\n", "claims: # none yet\n" + blockN},
	"null":            {"claims: ~\n", "claims:\n" + blockN},
	"empty list":      {"claims: [] # none yet\n", "claims: # none yet\n" + blockN},
	"block":           {"# top\n" + claim + "# end\n", "# top\n" + claim + "# end\n" + blockN},
	"no last newline": {strings.TrimSpace(claim), claim + blockN},
	"not indented":    {"claims:\n- id: a\n  says: s\n  run: x\n", "claims:\n- id: a\n  says: s\n  run: x\n- id: new\n  says: It holds.\n  run: ls\n"},
	"spaced":          {claim + "\n  # b\n  - " + flowB + "\n", claim + "\n  # b\n  - " + flowB + "\n\n  - " + flowN + "\n"},
	"flow items":      {"claims:\n    - " + flowA + " # why\n", "claims:\n    - " + flowA + " # why\n    - " + flowN + "\n"},
	"literal last":    {"claims:\n  - id: a\n    says: s\n    run: |\n      x\n      # y\n", "claims:\n  - id: a\n    says: s\n    run: |\n      x\n      # y\n" + blockN},
	"anchors":         {"claims: &all\n  - &a " + flowA + "\n  - <<: *a\n    id: b\n", "claims: &all\n  - &a " + flowA + "\n  - <<: *a\n    id: b\n" + blockN},
	"closed document": {"---\n" + claim + "...\n# end\n", "---\n" + claim + blockN + "...\n# end\n"},
	"one line":        {"claims: [" + flowA + "] # see [1]\n", "claims: [" + flowA + ", " + flowN + "] # see [1]\n"},
	"brackets":        {"claims: [\n  " + flowA + ", # why\n]\n", "claims: [\n  " + flowA + ", # why\n  " + flowN + ",\n]\n"},
	"no last comma":   {"claims: [\n  " + flowA + " # {why}\n]\n", "claims: [\n  " + flowA + ", # {why}\n  " + flowN + "\n]\n"},
	"all in braces":   {"{claims: []}\n", "{claims: [" + flowN + "]}\n"},
	"Windows-1252":    {"# caf\xe9\n" + claim, "# caf\xe9\n" + claim + blockN},
}

var newClaim = claims.Claim{ID: "new", Says: "It holds.", Run: "ls"}

func TestAppendKeepsTheLayout(t *testing.T) {
	windows := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			got, err := claims.Append(suite, []byte(layout[0]), newClaim)
			equal(t, err, nil)
			equal(t, string(got), layout[1])
			if layout[0] != "" {
				got, _ = claims.Append(suite, []byte(windows(layout[0])), newClaim)
				equal(t, string(got), windows(layout[1]))
			}
		})
	}
}

func TestAppendToUTF16(t *testing.T) {
	data := lo.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("# café\n" + claim)))
	equal(t, string(lo.Must(claims.Append(suite, data, newClaim))), "# café\n"+claim+blockN)
}

func TestAppendRefusesWhatItCannotRead(t *testing.T) {
	if _, err := claims.Append(suite, []byte(claim+"    wieght: 1\n"), newClaim); err == nil || !strings.HasPrefix(err.Error(), suite+":5: ") {
		t.Errorf("got %v, want the fault in line 5", err)
	}
}

func TestAppendedClaimsAreReadBack(t *testing.T) {
	sentence := awkward.Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	seeded.Check(t, func(t *rapid.T) {
		for _, name := range slices.Sorted(maps.Keys(layouts)) {
			added := []claims.Claim{
				{ID: "x", Kind: claims.Guard, Says: sentence.Draw(t, "says"), Run: sentence.Draw(t, "run"), Timeout: 1e9},
				{ID: "y", Kind: claims.Never, Says: "One, two.", Run: "a", Needs: []string{"x"}, Asserts: []string{awkward.Draw(t, "id"), "b, c"}},
			}
			data, err := claims.Append(suite, []byte(layouts[name][0]), added...)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			c, err := claims.Load(with(suite, string(data)))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			equal(t, lo.Map(c.Claims[len(c.Claims)-2:], func(c claims.Claim, _ int) claims.Claim { c.File, c.Line = "", 0; return c }), added)
		}
	})
}
