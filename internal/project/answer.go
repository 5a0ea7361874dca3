package project

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/text"
)

// Questions are those of the last run that wait for the owner.
type Questions struct {
	Branch  string         `json:"branch"`
	Working bool           `json:"working"` // if not, an answer takes effect on `run --resume`
	Open    []OpenQuestion `json:"questions"`
}

// An OpenQuestion is a question with what the owner needs to answer it.
type OpenQuestion struct {
	recurve.Question
	Diff       string `json:"diff,omitempty"`
	Approvable bool   `json:"approvable"`
}

// Questions lists the open questions or, with an id above 0, that one.
func (p *Project) Questions(ctx context.Context, id int) (Questions, error) {
	run, err := p.latestRun("")
	if errors.Is(err, ErrNoRun) && id == 0 {
		return Questions{Open: []OpenQuestion{}}, nil
	} else if err != nil {
		return Questions{}, err
	}
	open := run.memory().Questions
	if id > 0 {
		q, err := run.question(id)
		if open = []recurve.Question{q}; err != nil {
			return Questions{}, err
		}
	}
	return Questions{run.Branch, p.working(run), lo.Map(open, func(q recurve.Question, _ int) OpenQuestion { return p.openQuestion(ctx, q) })}, ctx.Err()
}

func (p *Project) openQuestion(ctx context.Context, q recurve.Question) OpenQuestion {
	diff, err := p.edit(ctx, q)
	if err != nil {
		q.Text += "\nIts edit cannot be read: " + err.Error()
	}
	return OpenQuestion{q, diff, err == nil && q.Approvable() == nil}
}

func (p *Project) edit(ctx context.Context, q recurve.Question) (string, error) {
	if q.Ref == "" {
		return "", nil
	}
	before, after, err := p.Repo.Changes(ctx, q.Ref)
	if err != nil {
		return "", err
	}
	patch, err := p.Repo.Patch(ctx, before, after)
	return string(patch), err
}

func (r *pastRun) question(id int) (recurve.Question, error) {
	m := r.memory()
	if q, ok := lo.Find(m.Questions, func(q recurve.Question) bool { return q.ID == id }); ok {
		return q, nil
	}
	if s, ok := lo.Find(m.Settled, func(s recurve.Settled) bool { return s.ID == id }); ok {
		how := strings.Join(lo.Compact([]string{string(s.Answer.Choice), text.Line(s.Answer.Text)}), ": ")
		return s.Question, Usagef("question %d is settled (%s); `recurve answer` lists the open ones", id, how)
	}
	return recurve.Question{}, Usagef("the run on %s has no question %d; `recurve answer` lists the open ones", r.Branch, id)
}

// Answer settles a question of the last run, and returns those that are still open.
func (p *Project) Answer(ctx context.Context, a recurve.Answer) (Questions, error) {
	if err := p.RequireOwner(); err != nil {
		return Questions{}, err
	}
	run, err := p.latestRun("")
	if err != nil {
		return Questions{}, err
	}
	q, err := run.question(a.Question)
	if err != nil {
		return Questions{}, err
	}
	switch a.Text = strings.TrimSpace(a.Text); {
	case a.Choice == "" && a.Text == "":
		return Questions{}, Usagef("the answer is empty; give words, --approve or --reject")
	case q.Kind == recurve.AskManual && a.Choice == "":
		return Questions{}, Usagef("question %d takes a yes or a no; pass --approve, or --reject with what is wrong", q.ID)
	case a.Choice != recurve.Approve:
	case q.Approvable() != nil:
		return Questions{}, Usagef("question %d cannot be approved: %w; answer it in words", q.ID, q.Approvable())
	case q.Kind == recurve.AskDeferral && a.Text == "":
		return Questions{}, Usagef("a deferral needs a reason: recurve answer %d --approve 'why they stay uncovered'", q.ID)
	default:
		if _, err := p.edit(ctx, q); err != nil {
			return Questions{}, fmt.Errorf("the edit of question %d cannot be read (%w); answer it in words", q.ID, err)
		}
	}
	if q.Kind == recurve.AskManual {
		if err := p.give(q.Word(a)); err != nil {
			return Questions{}, err
		}
	}
	p.hideSecrets(ctx)
	if err := p.say(run.number, recurve.Event{Event: recurve.QuestionAnswered, Answer: &a}); err != nil {
		return Questions{}, err
	}
	return p.Questions(ctx, 0)
}

// hideSecrets keeps the project's secrets out of what the owner writes to the log. An invalid contract only has no rails.
func (p *Project) hideSecrets(ctx context.Context) {
	contract, _ := p.Contract(ctx)
	p.recorder.Hide(lo.FromPtr(contract).Settings)
}
