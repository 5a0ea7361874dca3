package owner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/project"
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

// List lists the open questions or, with an id above 0, that one.
func List(ctx context.Context, p *project.Project, id int) (Questions, error) {
	run, err := p.LatestRun("")
	if errors.Is(err, project.ErrNoRun) && id == 0 {
		return Questions{Open: []OpenQuestion{}}, nil
	} else if err != nil {
		return Questions{}, err
	}
	open := run.Memory().Questions
	if id > 0 {
		q, err := questionOf(run, id)
		if open = []recurve.Question{q}; err != nil {
			return Questions{}, err
		}
	}
	return Questions{run.Branch, p.Working(run), lo.Map(open, func(q recurve.Question, _ int) OpenQuestion { return Show(ctx, p, q) })}, ctx.Err()
}

// Show adds its edit to a question.
func Show(ctx context.Context, p *project.Project, q recurve.Question) OpenQuestion {
	diff, err := editOf(ctx, p, q)
	if err != nil {
		q.Text += "\nIts edit cannot be read: " + err.Error()
	}
	return OpenQuestion{q, diff, err == nil && q.Approvable() == nil}
}

func editOf(ctx context.Context, p *project.Project, q recurve.Question) (string, error) {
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

func questionOf(r *project.PastRun, id int) (recurve.Question, error) {
	m := r.Memory()
	if q, ok := lo.Find(m.Questions, func(q recurve.Question) bool { return q.ID == id }); ok {
		return q, nil
	}
	if s, ok := lo.Find(m.Settled, func(s recurve.Settled) bool { return s.ID == id }); ok {
		how := strings.Join(lo.Compact([]string{string(s.Answer.Choice), text.Line(s.Answer.Text)}), ": ")
		return s.Question, project.Usagef("question %d is settled (%s); `recurve answer` lists the open ones", id, how)
	}
	return recurve.Question{}, project.Usagef("the run on %s has no question %d; `recurve answer` lists the open ones", r.Branch, id)
}

// Answer settles a question of the last run, and returns those that are still open.
func Answer(ctx context.Context, p *project.Project, a recurve.Answer) (Questions, error) {
	if err := p.RequireOwner(); err != nil {
		return Questions{}, err
	}
	run, err := p.LatestRun("")
	if err != nil {
		return Questions{}, err
	}
	q, err := questionOf(run, a.Question)
	if err != nil {
		return Questions{}, err
	}
	switch a.Text = strings.TrimSpace(a.Text); {
	case a.Choice != "" && a.Choice != recurve.Approve && a.Choice != recurve.Reject:
		return Questions{}, project.Usagef("%q is no choice; give %q, %q, or words alone", a.Choice, recurve.Approve, recurve.Reject)
	case a.Choice == "" && a.Text == "":
		return Questions{}, project.Usagef("the answer is empty; give words, --approve or --reject")
	case q.Kind == recurve.AskManual && a.Choice == "":
		return Questions{}, project.Usagef("question %d takes a yes or a no; pass --approve, or --reject with what is wrong", q.ID)
	case a.Choice != recurve.Approve:
	case q.Approvable() != nil:
		return Questions{}, project.Usagef("question %d cannot be approved: %w; answer it in words", q.ID, q.Approvable())
	case q.Kind == recurve.AskDeferral && a.Text == "":
		return Questions{}, project.Usagef("a deferral needs a reason: recurve answer %d --approve 'why they stay uncovered'", q.ID)
	default:
		if _, err := editOf(ctx, p, q); err != nil {
			return Questions{}, fmt.Errorf("the edit of question %d cannot be read (%w); answer it in words", q.ID, err)
		}
	}
	if q.Kind == recurve.AskManual {
		if err := give(p, q.Word(a)); err != nil {
			return Questions{}, err
		}
	}
	p.HideSecrets(ctx)
	if err := p.Say(run.ID, recurve.Event{Event: recurve.QuestionAnswered, Answer: &a}); err != nil {
		return Questions{}, err
	}
	return List(ctx, p, 0)
}
