package admission_test

import (
	"errors"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/seeded"
)

func sampleGoals(t *testing.T) []string {
	var goals []string
	for _, pair := range lo.Chunk(samples(t).Files, 2) {
		goals = append(goals, string(pair[0].Data))
	}
	return goals
}

func ids(goal *admission.Goal) []string {
	return lo.Map(goal.Assertions, func(a admission.Assertion, _ int) string { return a.ID })
}

func TestWaysOfSavingReadAlike(t *testing.T) {
	for _, text := range sampleGoals(t) {
		for name, saved := range map[string]string{
			"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":              strings.ReplaceAll(text, "\n", "\r"),
			"BOM":             "\uFEFF" + text,
			"UTF-16":          lo.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
			"no-break spaces": regexp.MustCompile(`([\pL#:]) `).ReplaceAllString(text, "$1\u00a0"),
			"decomposed":      norm.NFD.String(text),
			"colour codes":    strings.ReplaceAll(text, "LIM-1:", "\x1b[31mLIM-1:\x1b[0m"),
			"no last newline": strings.TrimSuffix(text, "\n"),
			"trailing spaces": strings.ReplaceAll(text, "\n", "  \n"),
		} {
			if got, want := reading(parse(t, saved)), reading(parse(t, text)); got != want {
				t.Errorf("with %s:\n%swant\n%s", name, got, want)
			}
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, line := range map[string]int{
		"It works.\ncaf\xe9\n": 2, "PK\x03\x04\x00": 1, "- R1: a\n\n- R1: b\n": 3,
		"\n" + strings.Repeat("word ", admission.MaxAssertionSize): 2, strings.Repeat("\n", admission.MaxGoalSize+1): 1,
	} {
		_, err := admission.Parse([]byte(text))
		if fault, ok := errors.AsType[*admission.Error](err); !ok || fault.Line != line {
			t.Errorf("%.30q: got %v, want a fault on line %d", text, err, line)
		}
	}
}

var soup = rapid.SampledFrom([]string{
	"WORD", "WORD", "WORD", " ", " ", "\n", "\n", "\n\n", ". ", ": ", "- ", "1. ", "[ ] ", "• ", "# ", "> ", "    ", "\t", "```", "`", "**", `"`, "(", ")", "[", "]",
	" | ", "|---|---|\n", "---\n", "<!--", "-->", "<div>", "Given ", "Then ", "[background]", "Background", "[clarified: ",
})

func TestNoWordIsDroppedUnseen(t *testing.T) {
	word := regexp.MustCompile(`w[a-j]+z`)
	seeded.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(soup, 5, 40), 30, 30).Draw(t, "goals") {
			for i, part := range parts {
				parts[i] = strings.Replace(part, "WORD", "w"+string(rune('a'+i/10))+string(rune('a'+i%10))+"z", 1)
			}
			text := strings.Join(parts, "")
			goal, err := admission.Parse([]byte(text))
			if err != nil {
				continue // an id given twice
			}
			if lost, _ := lo.Difference(word.FindAllString(text, -1), word.FindAllString(reading(goal), -1)); len(lost) > 0 {
				t.Fatalf("%q loses %v:\n%s", text, lost, reading(goal))
			}
		}
	})
}

func TestIDsOutlastOtherLines(t *testing.T) {
	items := []string{"- It exits with 0.\n", "- [x] The log has\n  one line\n", "\nA sentence. And another.\n\n", "- K-1: Named.\n", "\n## More\n\n"}
	named := func(lines []string) map[string]string {
		return lo.Associate(parse(t, strings.Join(lines, "")).Assertions, func(a admission.Assertion) (string, string) { return a.ID, a.Text })
	}
	all := named(items)
	seeded.Check(t, func(t *rapid.T) {
		some := named(rapid.Permutation(items).Draw(t, "order")[rapid.IntRange(0, 3).Draw(t, "left out"):])
		if !maps.Equal(some, lo.PickByKeys(all, lo.Keys(some))) {
			t.Fatalf("%v is not part of %v", some, all)
		}
	})
	// Claims hold these ids, so they can never change.
	if all["A-983340"] != "It exits with 0." {
		t.Errorf("the ids have changed: %v", all)
	}
}

func TestRepliesDisturbNothingElse(t *testing.T) {
	goals := sampleGoals(t)
	answers := rapid.Map(rapid.SliceOfN(soup, 0, 8), func(parts []string) string { return "it " + strings.Join(parts, "") })
	marks := regexp.MustCompile(` \[(?:clarified: (?:\\.|[^\]\\])*|background|NEEDS CLARIFICATION[^\]]*)\]`)
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "start") +
			strings.ReplaceAll(rapid.SampledFrom(goals).Draw(t, "goal"), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		goal := parse(t, text)
		for n := 0; n < 12 && len(goal.Assertions) > 0; n++ {
			id := rapid.SampledFrom(ids(goal)).Draw(t, "id")
			reply := admission.Reply{Answer: answers.Draw(t, "answer"), Background: rapid.IntRange(0, 3).Draw(t, "background") == 3}
			amended, err := goal.Amend(map[string]admission.Reply{id: reply})
			if err != nil {
				t.Fatal(err)
			}
			now, kept := lo.Find(amended.Assertions, func(a admission.Assertion) bool { return a.ID == id })
			if kept == reply.Background || kept && now.Answer != strings.Join(strings.Fields(reply.Answer), " ") {
				t.Fatalf("%s is now %q", id, now)
			}
			if !lo.ElementsMatch(lo.Without(ids(amended), id), lo.Without(ids(goal), id)) {
				t.Fatalf("the ids changed:\n%s", reading(amended))
			}
			goal = amended
		}
		if got := string(goal.Bytes()); marks.ReplaceAllString(got, "") != marks.ReplaceAllString(text, "") {
			t.Fatalf("more than marks changed:\n%s", got)
		}
	})
}
