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

// The sentences are model-written and model-labelled. With -v, the test lists those that are rated wrongly.
func TestAccuracy(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.tsv")
	if len(files) == 0 {
		t.Fatal("no labelled sentences")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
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
		if wrong*100 > all*7 || admitted*100 > vague*5 {
			t.Errorf("%s: more than 7%% are wrong, or more than 5%% of the vague are admitted", file)
		}
	}
}
