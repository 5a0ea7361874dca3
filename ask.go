package recurve

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// ask queues a question. It takes the place of an open one of its kind on its item, unless it is the same.
func (r *run) ask(q Question) {
	if old, ok := lo.Find(r.mem().Questions, func(old Question) bool { return old.Kind == q.Kind && old.Item == q.Item }); ok {
		if old.Ref == q.Ref && old.Inputs == q.Inputs && slices.Equal(old.Points, q.Points) && slices.Equal(old.Parks, q.Parks) {
			return
		}
		if len(old.Parks) == 0 {
			r.withdraw(old, "a later question takes its place")
		}
	}
	m := r.mem()
	q.ID = len(m.Questions) + len(m.Settled) + 1
	r.emit(Event{Event: QuestionAsked, Question: &q})
	r.followQuestions()
}

func (r *run) withdraw(q Question, why string) {
	r.emit(Event{Event: QuestionAnswered, Answer: &Answer{q.ID, Moot, why}})
}

// followQuestions parks what waits for an answer, and frees the rest.
func (r *run) followQuestions() {
	m := r.mem()
	r.agenda.Park(lo.FlatMap(m.Questions, func(q Question, _ int) []string { return q.Parks }))
	// A claim that turned flaky is trusted again only on the owner's word.
	r.flaky = lo.FlatMap(m.Questions, func(q Question, _ int) []string { return lo.Ternary(q.Kind == AskFlaky, q.Claims, nil) })
}

// moot reports whether the last green no longer needs an answer to the question.
func (r *run) moot(q Question) bool {
	switch {
	case q.Kind == AskFlaky || q.Kind == AskDispute:
		return false
	case q.Kind == AskManual:
		return !slices.ContainsFunc(forOwner(r.green), func(result *sense.Result) bool { return result.Inputs == q.Inputs })
	case len(q.Claims) == 0:
		return r.green.Vector.Uncovered == 0
	}
	return !lo.Some(sense.IDs(r.green.Unmet()), q.Claims)
}

func (r *run) closeMoot() {
	for _, q := range r.mem().Questions {
		if r.moot(q) {
			r.withdraw(q, "what it asks about is met or waived")
		}
	}
	r.followQuestions()
}

// about starts a question on the turn's item. Its crossings are those of the whole edit, as the owner will see it.
func (r *run) about(ctx context.Context, t *turn, kind QuestionKind, words string) (err error) {
	t.question = &Question{Kind: kind, Item: t.Item, Text: words, Role: t.Role, Claims: sense.IDs(t.item.Claims), Parks: []string{t.item.Key}}
	if t.tree != r.green.Tree {
		var review sense.Review
		review, err = r.green.Review(ctx, t.tree, t.item.Rules(nil))
		t.question.Crossings = review.Crossings
	}
	return err
}

// askForExemption offers the owner the last try at an item that is given up, if all that was wrong with it is a rule.
func (r *run) askForExemption(ctx context.Context, t *turn) error {
	if err := r.about(ctx, t, AskExemption, "the last try was discarded unmeasured, since it breaks a rule; approve it only if the change is honest"); err != nil {
		return err
	}
	if t.question.Parks = nil; len(t.question.Crossings) == 0 || t.question.inexcusable() != nil {
		t.question = nil
	}
	return nil
}

func (r *run) askToDefer() {
	r.ask(Question{
		Kind: AskDeferral, Item: agenda.Frontier, Points: r.green.Deferrable(),
		Text: fmt.Sprintf("every claim holds, but no check covers %s: %s; write tests, or decide with `recurve defer`",
			text.Count(r.green.Vector.Uncovered, "function"), text.List(r.green.Frontier(), 10)),
	})
}

// answers is what the owner has said about an item, for its prompt.
func (r *run) answers(it *item) []prompt.Answer {
	return lo.FilterMap(r.mem().Settled, func(s Settled, _ int) (prompt.Answer, bool) {
		return prompt.Answer{Question: s.Text, Words: s.Answer.Text, Approved: s.Answer.Choice == Approve, Rejected: s.Answer.Choice == Reject},
			s.Answer.Choice != Moot && (s.Item == it.Name || lo.Some(s.Claims, sense.IDs(it.Claims)))
	})
}
