package admission

import (
	"cmp"
	"context"
	"fmt"

	"github.com/samber/lo"
)

// A Rater gives one rating for each assertion, in order.
type Rater interface {
	Rate(ctx context.Context, assertions []Assertion) ([]Rating, error)
}

// A Rating says how far an assertion can be checked. The zero value admits nothing.
type Rating struct {
	Falsifiable    bool // there is an observable pass or fail
	Counterexample bool // wrong can be named
	Bounded        bool // it is clear where it ends
	Unjudged       bool // the rater cannot judge its language

	Reason   string // for a refusal
	Question string
}

// A Gap is what an assertion lacks.
type Gap string

// The gaps.
const (
	NotFalsifiable   Gap = "falsifiable"
	NoCounterexample Gap = "counterexample"
	NotBounded       Gap = "bounded"
	Language         Gap = "language" // it was not judged
)

// Gaps is empty if the assertion is probeable.
func (r Rating) Gaps() []Gap {
	if r.Unjudged {
		return []Gap{Language}
	}
	has := map[Gap]bool{NotFalsifiable: r.Falsifiable, NoCounterexample: r.Counterexample, NotBounded: r.Bounded}
	return lo.Reject([]Gap{NotFalsifiable, NoCounterexample, NotBounded}, func(gap Gap, _ int) bool { return has[gap] })
}

// questions serve a rater that gives none.
var questions = map[Gap]string{
	NotFalsifiable:   "What would a check observe if this were not met?",
	NoCounterexample: "What is one result that would be wrong?",
	NotBounded:       "Which cases, or what limit, would it be wrong to miss?",
	Language:         "In English, what would a check observe if this were not met?",
}

// A Verdict says whether work on a goal may start.
type Verdict string

// The verdicts.
const (
	Admitted    Verdict = "ADMIT"
	Refused     Verdict = "REFUSE-AND-INTERVIEW"
	NotGateable Verdict = "REFUSE-NOT-GATEABLE"
)

// A Finding is a rated assertion.
type Finding struct {
	Assertion
	Probeable bool   `json:"probeable"`
	Gaps      []Gap  `json:"gaps"`
	Reason    string `json:"reason,omitempty"`
	Question  string `json:"question"`
}

// A Report accounts for all of a goal.
type Report struct {
	Verdict    Verdict   `json:"verdict"`
	Assertions []Finding `json:"assertions"`
	Asides     []Aside   `json:"asides"`
	Stalled    bool      `json:"stalled,omitempty"` // the stopping rule ended an interview
}

// Unjudged reports whether the rater could not judge its language.
func (f Finding) Unjudged() bool { return lo.Contains(f.Gaps, Language) }

// Unjudged reports whether the goal was refused only for its language, and so may be sound.
func (r Report) Unjudged() bool {
	worklist := r.Worklist()
	return len(worklist) > 0 && lo.EveryBy(worklist, Finding.Unjudged)
}

// Worklist is the assertions that are not probeable.
func (r Report) Worklist() []Finding {
	return lo.Reject(r.Assertions, func(f Finding, _ int) bool { return f.Probeable })
}

// Admit rates a goal. The assertions whose ids are claimed have a check, and so are probeable without being rated.
func Admit(ctx context.Context, goal *Goal, rater Rater, claimed ...string) (Report, error) {
	checked := lo.Keyify(claimed)
	open := lo.Reject(goal.Assertions, func(a Assertion, _ int) bool { return lo.HasKey(checked, a.ID) })
	ratings, err := rate(ctx, rater, open)
	if err != nil {
		return Report{}, err
	}
	report := Report{Assertions: make([]Finding, len(goal.Assertions)), Asides: goal.Asides}
	for i, a := range goal.Assertions {
		f := Finding{Assertion: a, Probeable: true, Gaps: []Gap{}}
		if !lo.HasKey(checked, a.ID) {
			f, ratings = find(a, ratings[0]), ratings[1:]
		}
		report.Assertions[i] = f
	}
	switch len(report.Worklist()) {
	case len(report.Assertions):
		report.Verdict = NotGateable
	case 0:
		report.Verdict = Admitted
	default:
		report.Verdict = Refused
	}
	return report, nil
}

func rate(ctx context.Context, rater Rater, assertions []Assertion) ([]Rating, error) {
	if len(assertions) == 0 {
		return nil, nil
	}
	ratings, err := rater.Rate(ctx, assertions)
	if err == nil && len(ratings) != len(assertions) {
		err = fmt.Errorf("the rater gave %d ratings for %d assertions", len(ratings), len(assertions))
	}
	return ratings, err
}

// find overrules a rater that passes what the goal itself calls unclear.
func find(a Assertion, r Rating) Finding {
	if open := unclear().FindStringSubmatch(a.Text); open != nil && lo.SomeBy(a.answers, func(m openPoint) bool { return !m.answered }) {
		r = Rating{Falsifiable: true, Reason: "it is marked as needing clarification"}
		if open[1] != "" {
			r.Question = "What is the decision, so that any other is wrong: " + open[1]
		}
	}
	gaps := r.Gaps()
	if len(gaps) == 0 {
		return Finding{Assertion: a, Probeable: true, Gaps: gaps}
	}
	return Finding{Assertion: a, Gaps: gaps, Reason: r.Reason, Question: cmp.Or(r.Question, questions[gaps[0]])}
}
