package claims_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
)

// checked is a contract whose one claim has these keys, from its fourth line on.
func checked(keys string) claims.Files {
	return with(suite, "claims:\n  - id: a\n    says: s\n    "+strings.ReplaceAll(keys, "\n", "\n    ")+"\n")
}

func TestFaultsOfChecks(t *testing.T) {
	for keys, want := range map[string]string{
		"file: README.md":                             ":4: this value has the wrong shape",
		"file: {}":                                    ":4: this check has no path",
		"file:\n  path: a\n  has: '('":                `:6: "(" is not a regular expression`,
		"file:\n  path: a\n  lacks: x*":               `:6: "x*" matches every text`,
		"file: {path: ../a}":                          "leaves the repository",
		"file: {path: ./.recurve/sealed/x}":           "the contract is no subject",
		"file: {path: a, exists: false, has: x}":      "has no content",
		"file: {path: a, sha256: abc}":                "no SHA-256",
		"file: {path: a}\nrun: x":                     "has 2 checks",
		"metric: {run: x, json: n}":                   "any value would meet",
		"metric: {run: x, max: 1}":                    "exactly one of json and bench",
		"metric: {run: x, json: n, max: NaN}":         "write a number",
		"metric: {run: x, json: n, maxx: 1}":          `did you mean "max"?`,
		"metric: {run: x, json: n, min: 1, below: 1}": "no number lies within",
		"metric: {run: x, json: n, tolerance: 5%}":    "which way",
		"metric: {run: x, bench: Parse, max: 1}":      "names no benchmark",
		"coverage: {min: 0.8}":                        "no percentage from 1 to 100",
		"coverage: {min: 80}\ntraps: [x]":             ":5: no trap can be fired",
		"data: {path: a.xlsx, min: 1}":                "format of",
		"data: {path: a.db, min: 1}":                  "names no table",
		"data: {path: a.csv}":                         "either equals or bounds",
		"data: {path: a.csv, equals: '1,000'}":        "equals only a number",
		"wired: {function: Allow, from: .}":           "names no function",
		"wired: {function: a.py#f, from: .}":          "only a Go function",
		"wired: {function: a.go#f, by: b}":            `no claim has the id "b"`,
		"wired: {function: a.go#f, by: a}":            "does not start the real program",
		"generated: {outputs: [a]}":                   "no command",
		"pushed: main":                                "names no branch",
		"pushed: --upload-pack=x/y":                   "names no branch",
		"manual: Look.\nkind: never":                  ":5: a manual check can be no counterexample",
	} {
		if _, err := claims.Load(checked(keys)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", keys, err, want)
		}
	}
}

func TestWorkCannotNeedAWordOnTheWholeTree(t *testing.T) {
	const needing = claim + "    needs: [look]\n  - {id: look, says: s, manual: Look."
	load(t, with(suite, needing+", inputs: [design.md]}"))
	if _, err := claims.Load(with(suite, needing+"}")); err == nil || !strings.Contains(err.Error(), ":6: any work on a") {
		t.Error(err)
	}
}

func TestStricterChecksDoNotWeaken(t *testing.T) {
	const metric, data = "metric: {run: x, json: n, ", "data: {path: a.csv, "
	// Each pair is a check and a stricter one.
	for _, pair := range [][2]string{
		{"file: {path: a}", "file: {path: a, has: x}"},
		{metric + "max: 0}", metric + "below: 0}"},
		{metric + "min: 1}", metric + "min: 1, max: 2}"},
		{metric + "max: 1}", metric + "max: 1, tolerance: 0}"},
		{metric + "max: 1, tolerance: 9%}", metric + "max: 1, tolerance: 5}"},
		{metric + "max: 1}", metric + "max: 1, timed: true}"},
		{"coverage: {min: 70}", "coverage: {min: 80%}"},
		{data + "min: 1}", data + "min: 2}"},
		{"generated: {run: x}", "generated: {run: x, outputs: [a]}"},
	} {
		lax, strict := load(t, checked(pair[0])), load(t, checked(pair[1]))
		if up, down := claims.Diff(lax, strict), claims.Diff(strict, lax); len(up) != 1 || up[0].Weakens || len(down) != 1 || !down[0].Weakens {
			t.Errorf("%q: %v, and back: %v", pair, up, down)
		}
		// What `add` and `import` write is read back as it was.
		equal(t, load(t, with(suite, string(claims.EncodeSuite("", strict.Claims)))).Claims[0].Check(), strict.Claims[0].Check())
	}
}

func TestOtherEditsOfChecksWeaken(t *testing.T) {
	all := []string{
		"run: x", "file: {path: a}", "file: {path: b}", "file: {path: a, exists: false}",
		"metric: {run: x, json: n, max: 1}", "metric: {run: y, json: n, max: 1}", "metric: {run: x, json: m, max: 1}",
		"coverage: {min: 80}", "coverage: {min: 80, paths: [a]}", "data: {path: a.csv, equals: 1}", "data: {path: a.csv, equals: 1, where: {a: b}}",
		"wired: {function: a.go#f, from: .}", "wired: {function: a.go#g, from: .}", "pushed: a/b", "pushed: a/c", "manual: Look.",
	}
	for _, old := range all {
		for _, now := range all {
			if changes := claims.Diff(load(t, checked(old)), load(t, checked(now))); old != now && (len(changes) != 1 || !changes[0].Weakens) || old == now && len(changes) > 0 {
				t.Errorf("from %s to %s: %v", old, now, changes)
			}
		}
	}
}

// Ledgers and waivers store these texts, or hashes of them.
func TestChecksAreSpelledAsEver(t *testing.T) {
	for keys, want := range map[string]string{
		"test: . TestA": "test: . TestA",
		"metric: {tolerance: 5 %, max: 1e3, bench: BenchmarkA, run: x}":  `metric: {run: "x", bench: "BenchmarkA", max: 1000, tolerance: 5%}`,
		"data: {path: a.csv, where: {b: 1, a: x}, value: c, equals: ''}": `data: {path: "a.csv", where: {"a": "x", "b": "1"}, value: "c", equals: ""}`,
	} {
		equal(t, load(t, checked(keys)).Claims[0].Check(), want)
	}
}

func TestTheMedianOfABenchmarkIsWeakerThanEachResult(t *testing.T) {
	const metric = "metric: {run: x, bench: BenchmarkA, unit: allocs/op, max: 1"
	if changes := claims.Diff(load(t, checked(metric+"}")), load(t, checked(metric+", timed: true}"))); len(changes) != 1 || !changes[0].Weakens {
		t.Error(changes)
	}
}
