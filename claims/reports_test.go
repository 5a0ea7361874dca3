package claims_test

import (
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
)

func reporting(keys string) string { return "claims: [{id: a, says: s, " + keys + "}]" }

func TestReportKeys(t *testing.T) {
	judge := judges(editor.Suite)
	for keys, fault := range map[string]string{
		"run: x, report: a.xml, min_tests: 3, max_skipped: 0": "",
		"run: x, coverage_report: [a.info, 'b/**/*.xml']":     "",
		"test: ., report: a.xml":                              "only a run check can have a report",
		"run: x, report: {a: b}":                              "wrong shape",
		"run: x, min_tests: 3":                                "this claim has none",
		"run: x, coverage_report: a, max_skipped: 0":          "this claim has none",
		"run: x, report: a, max_skipped: -1":                  "below 0",
	} {
		validated, loaded := judge(reporting(keys))
		if (validated == nil) != (fault == "") || (loaded == nil) != (fault == "") || loaded != nil && !strings.Contains(loaded.Error(), fault) {
			t.Errorf("%s\nschema: %v\nloader: %v", keys, validated, loaded)
		}
	}
	for _, glob := range []string{"../a.xml", "/tmp/a.xml", ".", ".recurve/a.xml", "'[a'", "''"} {
		if _, loaded := judge(reporting("run: x, report: " + glob)); loaded == nil {
			t.Errorf("the report %s is accepted", glob)
		}
	}
}

func TestWhatWeakensAReport(t *testing.T) {
	load := func(keys string) *claims.Contract {
		return lo.Must(claims.Load(with(suite, reporting("run: x, "+keys))))
	}
	for _, pair := range [][2]string{ // the stricter first
		{"report: a", "weight: 0"},
		{"coverage_report: a", "weight: 0"},
		{"report: a, min_tests: 5", "report: a, min_tests: 4"},
		{"report: a, max_skipped: 0", "report: a, max_skipped: 1"},
		{"report: a, max_skipped: 0", "report: [a]"},
	} {
		strict, lax := load(pair[0]), load(pair[1])
		if down, up := claims.Diff(strict, lax), claims.Diff(lax, strict); len(down) != 1 || !down[0].Weakens || len(up) != 1 || up[0].Weakens {
			t.Errorf("%q: %v, and back %v", pair, down, up)
		}
	}
	equal(t, claims.Diff(load("report: a, max_skipped: 2"), load("report: b, max_skipped: 2")),
		[]claims.Change{{What: `claim a: report changes from ["a"] to ["b"]`, Weakens: true}})
}
