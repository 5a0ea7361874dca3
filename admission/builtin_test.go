package admission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/recurve-go/recurve/admission"
)

func rate(t *testing.T, a admission.Assertion) admission.Rating {
	t.Helper()
	ratings, err := admission.Builtin{}.Rate(t.Context(), []admission.Assertion{a})
	if err != nil {
		t.Fatal(err)
	}
	return ratings[0]
}

// The sentences are model-written and model-labelled. The rules are never fitted to untuned.tsv.
// With -v, the test lists those that are rated wrongly.
func TestAccuracy(t *testing.T) {
	for file, most := range map[string]struct{ wrong, admitted int }{"tuned.tsv": {2, 2}, "untuned.tsv": {15, 10}} {
		data, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		var all, wrong, vague, admitted int
		for line := range strings.Lines(string(data)) {
			label, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
			rating := rate(t, admission.Assertion{Text: text})
			passed := len(rating.Gaps()) == 0
			if all++; label == "vague" {
				vague++
			}
			if passed != (label == "checkable") {
				t.Logf("%s: %s (%s)", label, text, rating.Reason)
				if wrong++; passed {
					admitted++
				}
			}
		}
		t.Logf("%s: %d of %d wrong, %d of %d vague admitted", file, wrong, all, admitted, vague)
		if vague == 0 || wrong*100 > all*most.wrong || admitted*100 > vague*most.admitted {
			t.Errorf("%s: want at most %d%% wrong, and %d%% of the vague admitted", file, most.wrong, most.admitted)
		}
	}
}
