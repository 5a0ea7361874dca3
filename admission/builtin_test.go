package admission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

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
// Each of edges.tsv turns on one detail of a rule, and none may be wrong. With -v, the test lists those that are rated wrongly.
func TestAccuracy(t *testing.T) {
	for file, most := range map[string]struct{ wrong, admitted int }{"edges.tsv": {0, 0}, "tuned.tsv": {2, 2}, "untuned.tsv": {15, 10}} {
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

// The totals above would let one error replace another. So each sentence's rating is kept too, as a line of
// ratings.txt, and a change to the rules shows all that it moves. `go test -update` rewrites that file.
func TestRatings(t *testing.T) {
	name := filepath.Join("testdata", "ratings.txt")
	want, got := strings.Split(string(lo.Must(os.ReadFile(name))), "\n"), ""
	sentences := string(lo.Must(os.ReadFile("testdata/tuned.tsv"))) + string(lo.Must(os.ReadFile("testdata/untuned.tsv")))
	for i, line := range strings.Split(strings.TrimSpace(sentences), "\n") {
		_, text, _ := strings.Cut(line, "\t")
		rating := verdictOn(t, text)
		if got += rating + "\n"; rating != lo.NthOrEmpty(want, i) && !*update {
			t.Fatalf("%s\ngot  %s\nwant %s", text, rating, lo.NthOrEmpty(want, i))
		}
	}
	if *update {
		lo.Must0(os.WriteFile(name, []byte(got), 0o644))
	}
}

func verdictOn(t *testing.T, text string) string {
	return lo.CoalesceOrEmpty(rate(t, admission.Assertion{Text: text}).Reason, "ok")
}

// Each line of rules.txt is a sentence at the edge of a rule, and its rating. Some have nonsense words, so that no list of words decides them.
func TestRules(t *testing.T) {
	const name = "testdata/rules.txt"
	got := ""
	for line := range strings.Lines(string(lo.Must(os.ReadFile(name)))) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rating := verdictOn(t, text)
		if got += text + "\t" + rating + "\n"; rating != want && !*update {
			t.Errorf("%s\ngot  %s\nwant %s", text, rating, want)
		}
	}
	if *update {
		lo.Must0(os.WriteFile(name, []byte(got), 0o644))
	}
}
