package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission/internal/english"
)

// Builtin rates English by rules, with no model. It looks for an observable
// outcome, and for words that leave the outcome to opinion.
type Builtin struct{}

// Rate implements [Rater].
func (Builtin) Rate(ctx context.Context, assertions []Assertion) ([]Rating, error) {
	return lo.MapErr(assertions, func(a Assertion, _ int) (Rating, error) { return rateByRules(a), ctx.Err() })
}

// A rule finds one way in which a sentence cannot be checked.
type rule struct {
	find func(english.Sentence) (words string, found bool)
	gaps []Gap
	// In these, %q stands for the words that were found.
	reason, question string
}

// rules are in order: the first that applies gives the reason and the question.
var rules = []rule{otherLanguage, undecided, opinion, direction, degree, escapeClause, openEnded, noOutcome}

var (
	otherLanguage = rule{
		english.Sentence.Foreign, []Gap{Language},
		"the built-in rater cannot judge this language", questions[Language],
	}
	undecided = rule{
		english.Sentence.Undecided, []Gap{NotFalsifiable, NoCounterexample, NotBounded},
		"%q leaves the result undecided", "Which result do you want, so that any other would be wrong?",
	}
	opinion = rule{
		english.Sentence.Opinion, []Gap{NotFalsifiable, NoCounterexample},
		"%q is a matter of opinion", "What would a check see when it fails %q?",
	}
	direction = rule{
		english.Sentence.Direction, []Gap{NoCounterexample, NotBounded},
		"%q gives a direction and no end", "What would still be wrong after %q, as a number or an example?",
	}
	degree = rule{
		english.Sentence.Degree, []Gap{NoCounterexample, NotBounded},
		"%q has no threshold", "At what number, or in what case, would it fail %q?",
	}
	escapeClause = rule{
		english.Sentence.Hedge, []Gap{NoCounterexample},
		"%q excuses any result", "In which case would it be wrong, despite %q?",
	}
	openEnded = rule{
		english.Sentence.OpenEnded, []Gap{NotBounded},
		"%q has no end", "Which cases would it be wrong to leave out of %q?",
	}
	noOutcome = rule{
		english.Sentence.NoOutcome, []Gap{NotFalsifiable, NoCounterexample},
		"it names nothing that a check could observe", "What would you do, and what would you see, if this were not done?",
	}
)

// rateByRules passes an assertion if one reading of it passes: by itself, after its context, or as its answer explains it.
func rateByRules(a Assertion) Rating {
	text := unclear().ReplaceAllString(a.Text, "")
	readings := []string{text}
	if a.Answer != "" {
		readings = []string{a.Answer, strings.TrimRight(text, ".") + ": " + a.Answer, text}
	}
	if a.Context != "" {
		readings = append(readings, strings.TrimSuffix(a.Context, ":")+" "+text)
	}
	var refusal Rating
	for _, reading := range readings {
		rating := apply(english.Read(reading))
		if len(rating.Gaps()) == 0 {
			return rating
		}
		if refusal = cmp.Or(refusal, rating); rating.Unjudged {
			break
		}
	}
	return refusal
}

func apply(s english.Sentence) Rating {
	for _, r := range rules {
		if words, found := r.find(s); found {
			fill := strings.NewReplacer("%q", fmt.Sprintf("%q", words)).Replace
			has := func(gap Gap) bool { return !slices.Contains(r.gaps, gap) && !slices.Contains(r.gaps, Language) }
			return Rating{
				Falsifiable: has(NotFalsifiable), Counterexample: has(NoCounterexample), Bounded: has(NotBounded),
				Unjudged: slices.Contains(r.gaps, Language), Reason: fill(r.reason), Question: fill(r.question),
			}
		}
	}
	return Rating{Falsifiable: true, Counterexample: true, Bounded: true}
}
