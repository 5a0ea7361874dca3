package admission_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
)

// outline joins the assertions, with the ids that the goal gave them, and then the asides.
func outline(goal *admission.Goal) string {
	return strings.Join(append(
		lo.Map(goal.Assertions, func(a admission.Assertion, _ int) string {
			return lo.Ternary(strings.HasPrefix(a.ID, "A-"), "", a.ID+"=") + a.String()
		}),
		lo.Map(goal.Asides, func(a admission.Aside, _ int) string { return fmt.Sprintf("(%s) %s", a.Kind, a.Text) })...), " / ")
}

func expectOutlines(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := outline(parse(t, text)); got != want {
			t.Errorf("%q is read as\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestSections(t *testing.T) {
	expectOutlines(t, map[string]string{
		"# Background\nIt is old.":                      "(heading) Background / (background) It is old.",
		"# Background\n## Details\nIt is old.":          "(heading) Background / (heading) Details / (background) It is old.",
		"# Background\n## Goals\nIt exits.":             "It exits. / (heading) Background / (heading) Goals",
		"# Background\n# Export\nIt exits.":             "It exits. / (heading) Background / (heading) Export",
		"# Non-goals\nIt should fly.":                   "(heading) Non-goals / (background) It should fly.",
		"# Background\n- R1: It is old.":                "R1=It is old. / (heading) Background",
		"# Background\nIt is old. [clarified: 3 years]": "It is old. [clarified: 3 years] / (heading) Background",
		"- R1: [background]":                            "(background) R1: [background]",
		"- R1: <!-- later -->":                          "(comment) R1: <!-- later -->",
		"- R1: [clarified: so]":                         "(background) R1: [clarified: so]",
	})
}

func TestLeadIns(t *testing.T) {
	longest := strings.Repeat("word ", 59) + "ends:"
	expectOutlines(t, map[string]string{
		"R1: It logs:\n- a":                                 "R1=It logs: / a",
		"It logs [clarified: so] this:\n- a":                "It logs this: [clarified: so] / a",
		longest + "\n- a":                                   longest + " a / (lead-in) " + longest,
		"x" + longest + "\n- a":                             "x" + longest + " / a",
		"The access log\n- a":                               "The access log: a / (lead-in) The access log",
		"Fix the log\n- a":                                  "Fix the log / a",
		"- Fix the log\n  - a":                              "Fix the log: a / (lead-in) Fix the log",
		"It logs:\n- It exits.\n  - a":                      "It logs: It exits. / It logs: a / (lead-in) It logs:",
		"It logs:\n- It exits.\n\n  | In |\n  |-|\n  | b |": "It logs: It exits. / It logs: In: b / (lead-in) It logs: / (heading) In",
	})
}

func TestWhereAStatementEnds(t *testing.T) {
	full, far := strings.Repeat("word ", 13)+"wraps", strings.Repeat("x", 500)
	expectOutlines(t, map[string]string{
		"- It exits. It logs.":                          "It exits. It logs.",
		"- One.\n\n  It exits. It logs.":                "One. / It exits. / It logs.",
		"R1: It exits. It logs.":                        "R1=It exits. It logs.",
		"- One\n  Given a. It logs.":                    "One / Given a. / It logs.",
		`It says "No." It exits.`:                       `It says "No." / It exits.`,
		`It says "No." and exits.`:                      `It says "No." and exits.`,
		`It says "No" It exits.`:                        `It says "No" It exits.`,
		"It waits 3 ms. It exits.":                      "It waits 3 ms. / It exits.",
		"It greets Ms. Ada.":                            "It greets Ms. Ada.",
		"It lists a, b, etc. It exits.":                 "It lists a, b, etc. / It exits.",
		"It exits. it logs.":                            "It exits. / it logs.",
		"It is 6\" long. [clarified: 6\" ±1] It exits.": "It is 6\" long. [clarified: 6\" ±1] / It exits.",
		"It exits. [clarified: so]。It logs.":            "It exits. [clarified: so] / It logs. / (background) 。",
		"- [clarified: " + far + "\n  R1: b":            "[clarified: " + far + " / R1=b",
		"it greets the\nOwner":                          "it greets the Owner",
		"it greets Ada,\nBob":                           "it greets Ada, Bob",
		"it greets Ada\nand Bob":                        "it greets Ada and Bob",
		"it greets Ada\n| Bob":                          "it greets Ada | Bob",
		"it exits\nThe log stays.":                      "it exits / The log stays.",
		"it greets\nAda.":                               "it greets Ada.",
		"- it greets\n  The Owner":                      "it greets The Owner",
		"It greets\nmany people":                        "It greets many people",
		"It exits\nLogs stay":                           "It exits / Logs stay",
		full[1:] + "\nhere":                             full[1:] + " / here",
		full + "\nhere":                                 full + " here",
		"it says \"a\nThe end\"":                        "it says \"a The end\"",
		"It exits [clarified: a\nR1: b].":               "It exits. [clarified: a R1: b]",
		"It exits <!-- a\nR1: b --> at once.":           "It exits at once. / (comment) <!-- a R1: b -->",
	})
}

func TestIDsMarksAndBlocks(t *testing.T) {
	expectOutlines(t, map[string]string{
		"- R1: a\n- API: b\n- rate-limit: c":  "R1=a / API=b / rate-limit=c",
		"- r1: a":                             "r1=a",
		"- NOTE: a\n- P1: b":                  "NOTE: a / P1: b",
		"- [background] a":                    "(background) [background] a",
		"- [NEEDS CLARIFICATION: how?] a":     "[NEEDS CLARIFICATION: how?] a",
		"- See [background](url).":            "See [background](url).",
		"```\nIt is a whole sentence.\n```":   "(code) It is a whole sentence.",
		"    x := 1":                          "(code) x := 1",
		"\u00a0a\n\nb\u00a0c":                 "a / b c",
		"R1: Given a\n\nThen b":               "R1=Given a Then b",
		"Given a\n\nR1: Then b":               "Given a / R1=Then b",
		"When a\n\nWhen b\n\nThen c":          "When a / When b Then c",
		"| # | Rule |\n|-|-|\n| R1 | a |":     "R1=a / (heading) # Rule",
		"| Case | Rule |\n|-|-|\n| R-1 | a |": "R-1=a / (heading) Case Rule",
		"| Case | Rule |\n|-|-|\n| R1 | a |":  "Case: R1; a / (heading) Case Rule",
		"| Rule | Case |\n|-|-|\n| a | R-1 |": "Case: R-1; a / (heading) Rule Case",
		"| ID | Rule |\n|-|-|\n| R1 | |":      "(heading) ID Rule / (background) R1",
		"a | b\n-|-\nc | d\ne | f":            "a: c; b: d / a: e; b: f / (heading) a b",
	})
}

func TestLimitsAreReachedBeforeTheyAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"```\n" + strings.Repeat("x", admission.MaxGoalSize-4): "",
		strings.Repeat("x", admission.MaxAssertionSize):        "",
		strings.Repeat("- x\n", admission.MaxAssertions+1):     "line 50001: the goal has more than 50,000 assertions; split it into several goals",
		"\x00": "line 1: this is not UTF-8 text; save the file as Markdown or plain text, in UTF-8",
	} {
		if _, err := admission.Parse([]byte(text)); fmt.Sprint(err) != lo.CoalesceOrEmpty(want, "<nil>") {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnEmptyGoalHasEmptyLists(t *testing.T) {
	if got := string(lo.Must(json.Marshal(parse(t, "")))); got != `{"Assertions":[],"Asides":[]}` {
		t.Error(got)
	}
}
