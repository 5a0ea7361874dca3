package admission

import (
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
)

var (
	step     = lazy.Regexp(`^[*_]*(Scenario(?: Outline)?:|Examples:|Given|When|Then|And|But|GIVEN|WHEN|THEN|AND|BUT)[*_:]*(?:\s|$)`)
	scenario = lazy.Regexp(`(?ms)\A(?:@\S+\s+)*(?:Feature:|Scenario|Background:|Given |When ).*^Then `)
	// stepOrder is the order of a scenario's steps. And, But and Examples go on with the step before.
	stepOrder = map[string]int{"scenario:": 1, "scenario outline:": 1, "given": 2, "when": 3, "then": 4}
)

func isScenario(text string) bool { return scenario().MatchString(text) }

// joinScenarios makes one piece of Given, When and Then, whether they are lines, items or paragraphs.
func joinScenarios(pieces []piece) []piece {
	var joined []piece
	for len(pieces) > 0 {
		first, n := pieces[0], scenarioLength(pieces)
		first.passage = join(lo.Map(pieces[:n], func(p piece, _ int) passage { return p.passage })...)
		joined, pieces = append(joined, first), pieces[n:]
	}
	return joined
}

// scenarioLength counts the pieces of the scenario that starts here. It is 1 if none does.
func scenarioLength(pieces []piece) int {
	const mostSteps = 100
	reached, n := 0, 0
	for _, p := range pieces[:min(len(pieces), mostSteps)] {
		_, rest := leadingID(p.text)
		match := step().FindStringSubmatch(p.text[lo.Ternary(n == 0, rest, 0):])
		if match == nil || p.kind != "" || p.id != "" || p.label != "" {
			break
		}
		order, opens := stepOrder[strings.ToLower(match[1])]
		if opens && order <= reached || n == 0 && (!opens || strings.HasSuffix(unmarked(p.text), ".")) {
			break
		}
		reached, n = max(reached, order), n+1
	}
	return lo.Ternary(reached == stepOrder["then"], n, 1)
}
