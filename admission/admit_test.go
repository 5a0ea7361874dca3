package admission_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/seeded"
)

type raterFunc func([]admission.Assertion) ([]admission.Rating, error)

func (f raterFunc) Rate(_ context.Context, all []admission.Assertion) ([]admission.Rating, error) {
	return f(all)
}

// byWord passes what says "sound".
var byWord = raterFunc(func(all []admission.Assertion) ([]admission.Rating, error) {
	return lo.Map(all, func(a admission.Assertion, _ int) admission.Rating {
		return admission.Rating{Falsifiable: true, Counterexample: true, Bounded: strings.Contains(a.String(), "sound")}
	}), nil
})

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		goal, claimed string
		want          admission.Verdict
	}{
		{"- A1: sound\n- A2: sound", "", admission.Admitted},
		{"- A1: sound\n- A2: loose", "", admission.Refused},
		{"- A1: loose\n- A2: sound", "A1", admission.Admitted},
		{"- A1: sound\n- A2: loose [background]", "", admission.Admitted},
		{"- A1: loose", "A2", admission.NotGateable},
		{"# sound", "", admission.NotGateable},
		{"- A1: sound [NEEDS CLARIFICATION: how?]", "", admission.NotGateable},
		{"- A1: sound [clarified: so] [NEEDS CLARIFICATION]", "", admission.NotGateable},
	} {
		report, err := admission.Admit(t.Context(), parse(t, c.goal), byWord, c.claimed)
		if err != nil || report.Verdict != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.goal, report.Verdict, err, c.want)
		}
		for _, f := range report.Worklist() {
			if len(f.Gaps) == 0 || f.Question == "" {
				t.Errorf("%q: %s lacks a gap or a question", c.goal, f.ID)
			}
		}
	}
}

func TestFaultyRaterAdmitsNothing(t *testing.T) {
	for _, rater := range []raterFunc{
		func(all []admission.Assertion) ([]admission.Rating, error) { return byWord(all[:1]) },
		func(all []admission.Assertion) ([]admission.Rating, error) {
			return lo.Must(byWord(all)), errors.New("cut short")
		},
	} {
		if report, err := admission.Admit(t.Context(), parse(t, "- sound\n- also sound"), rater); err == nil || report.Verdict != "" {
			t.Errorf("got %s, %v", report.Verdict, err)
		}
	}
}

func TestStalled(t *testing.T) {
	for want, histories := range map[bool][][]int{
		false: {nil, {2}, {2, 2, 2}, {3, 3, 3, 2}, {3, 3, 3, 2, 2, 2}},
		true:  {{2, 2, 2, 2}, {3, 2, 2, 2, 2}, {2, 3, 2, 3}},
	} {
		for _, sizes := range histories {
			if admission.Stalled(sizes) != want {
				t.Errorf("Stalled(%v) is not %t", sizes, want)
			}
		}
	}
}

func TestEveryInterviewEndsWithItsAnswersSaved(t *testing.T) {
	ctx := t.Context()
	seeded.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.SampledFrom([]string{"- sound\n", "- loose\n", "- slack\n"}), 1, 5).Draw(t, "items")
		saved, asked, sound := parse(t, strings.Join(items, "")), 0, lo.Count(items, "- sound\n")
		goal, report, err := admission.Interview{
			Rater: byWord,
			Save:  func(g *admission.Goal) error { saved = g; return nil },
			Ask: func(context.Context, admission.Finding, int, int) (admission.Reply, error) {
				typed := rapid.SampledFrom([]string{"still loose", "sound", "skip", "background", "stop"}).Draw(t, "typed")
				asked, sound = asked+1, sound+lo.Ternary(typed == "sound", 1, 0)
				return admission.ParseReply(typed), lo.Ternary(typed == "stop", admission.ErrStop, nil)
			},
		}.Run(ctx, saved)
		if err != nil || goal != saved || len(report.Assertions)-len(report.Worklist()) != sound {
			t.Fatalf("%v; want %d probeable in\n%s", err, sound, saved.Bytes())
		}
		if asked > admission.Patience*len(items)*len(items) {
			t.Fatalf("%d questions", asked)
		}
	})
}

func TestBuiltinReadsAnswersContextAndLanguage(t *testing.T) {
	opinion := []admission.Gap{admission.NotFalsifiable, admission.NoCounterexample}
	for text, want := range map[string][]admission.Gap{
		"Search is fast. [clarified: under 300 ms]":                               nil,
		"Errors are helpful. [clarified: an error has no line number]":            nil,
		"Errors are helpful. [clarified: really nice]":                            opinion,
		"Errors are helpful. [clarified: yes]":                                    opinion,
		"Users log in via [clarified: email and password]":                        nil,
		"The log has:\n- the client's id":                                         nil,
		"The log must be:\n- pleasant":                                            opinion,
		"| Input | Output |\n|-|-|\n| `1h` | 3600 |":                              nil,
		"The page shows \"Bienvenue sur le site de la ville\" to French visitors": nil,
		"La recherche doit être rapide.":                                          {admission.Language},
		"La API devuelve 404 cuando no existe el usuario":                         {admission.Language},
		"The log has one line for each of these:\n- Поиск":                        {admission.Language},
		"Поиск возвращает 404":                                                    {admission.Language},
		"Wyszukiwarka zwraca kod 404 dla pustego zapytania":                       {admission.Language},
		"Tyhjä haku palauttaa virheen 400":                                        {admission.Language},
	} {
		if got := rate(t, parse(t, text).Assertions[0]).Gaps(); !slices.Equal(got, want) {
			t.Errorf("%q has the gaps %v, want %v", text, got, want)
		}
	}
}

func TestAnOpenPointGivesTheQuestion(t *testing.T) {
	for text, want := range map[string]string{
		"sound [NEEDS CLARIFICATION: how?]": "What is the decision, so that any other is wrong: how?",
		"sound [NEEDS CLARIFICATION]":       "What is one result that would be wrong?",
		"sound `[NEEDS CLARIFICATION]`":     "",
	} {
		if got := lo.Must(admission.Admit(t.Context(), parse(t, text), byWord)).Assertions[0].Question; got != want {
			t.Errorf("%s: the question is %q, want %q", text, got, want)
		}
	}
}

func TestAGoalIsUnjudgedOnlyIfNothingElseIsWrong(t *testing.T) {
	const foreign = "- Поиск возвращает 404\n"
	for text, want := range map[string]bool{
		foreign + "- It exits with 0.": true,
		"The log has:\n" + foreign:     true,
		foreign + "- It is pleasant.":  false,
		"- It exits with 0.":           false,
	} {
		if got := lo.Must(admission.Admit(t.Context(), parse(t, text), admission.Builtin{})).Unjudged(); got != want {
			t.Errorf("%q: Unjudged is %t", text, got)
		}
	}
}

func TestBuiltinStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := admission.Admit(ctx, parse(t, "It exits with 0."), admission.Builtin{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
