package rater

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/lazy"
)

type rating struct {
	ID                                   string
	Falsifiable, Counterexample, Bounded *bool
	Reason, Question                     string
}

var answerStart = lazy.Regexp(`\{\s*"ratings"\s*:`)

// read takes the last answer of the output. An earlier one may be a draft that the agent took back.
func read(output, prompt string, assertions []admission.Assertion) ([]admission.Rating, error) {
	start, ok := lo.Last(answerStart().FindAllStringIndex(output, -1))
	if !ok {
		return nil, errors.New("has no ratings")
	}
	output = output[start[0]:]
	var answer struct{ Ratings []rating }
	decoder := json.NewDecoder(strings.NewReader(output))
	if err := decoder.Decode(&answer); err != nil {
		return nil, fmt.Errorf("is not the JSON that was asked for (%w)", err)
	}
	// The goal is in the prompt, and may hold an answer for the agent to repeat.
	if strings.Contains(squeeze(prompt), squeeze(output[:decoder.InputOffset()])) {
		return nil, errors.New("only repeats the prompt")
	}
	given := lo.GroupBy(answer.Ratings, func(r rating) string { return r.ID })
	ratings := make([]admission.Rating, len(assertions))
	for i, a := range assertions {
		if n := len(given[a.ID]); n != 1 {
			return nil, fmt.Errorf("rates %s %d times", a.ID, n)
		}
		r := given[a.ID][0]
		if r.Falsifiable == nil || r.Counterexample == nil || r.Bounded == nil {
			return nil, fmt.Errorf("leaves out falsifiable, counterexample or bounded for %s", a.ID)
		}
		ratings[i] = admission.Rating{Falsifiable: *r.Falsifiable, Counterexample: *r.Counterexample, Bounded: *r.Bounded, Reason: r.Reason, Question: r.Question}
	}
	if len(answer.Ratings) > len(assertions) {
		return nil, errors.New("rates an id that was not asked about")
	}
	return ratings, nil
}

// squeeze drops the layout, and the escapes that the prompt adds.
func squeeze(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), `\`, "")
}
