package sense

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/check"
	"github.com/recurve-go/recurve/world"
)

// Manual is the status of a claim that waits for the owner, and that no agent can meet.
const Manual Status = "MANUAL"

// An Owner is what a sensor knows of the owner's side. With the zero value, such claims stay MANUAL.
type Owner struct {
	// Words returns what the owner has said of `manual` claims.
	Words func() ([]Word, error)
	// WorkTree is what `pushed` checks are about. Leave it empty for a run, whose branch is for the owner to push.
	WorkTree world.Tree
}

// A Word is the owner's verdict on a `manual` claim, for one state of its inputs.
type Word struct {
	Claim  string `json:"claim"`
	Inputs string `json:"inputs"`
	Holds  bool   `json:"holds"`
	Reason string `json:"reason,omitempty"`
}

// Doable returns the unmet claims but for those that wait for the owner.
func (m *Measurement) Doable() []*Result {
	return slices.DeleteFunc(m.Unmet(), func(r *Result) bool { return r.Status == Manual })
}

// manualInputs identifies all that a word on a `manual` claim is about.
func (m *Measurement) manualInputs(c claims.Claim) string {
	return cache.Key(c.Says, c.Manual, subject(m.bench.Seen(), c.Inputs))
}

// noInputs says why a yes to a `manual` claim could never lapse, or "".
func (m *Measurement) noInputs(c claims.Claim) string {
	if len(c.Inputs) == 0 || subject(m.bench.Seen(), c.Inputs) != subject(nil, nil) {
		return ""
	}
	return "git has no file among its inputs, " + text.List(c.Inputs, 3) + ", so there is nothing to look at; correct them, or reject the claim so that the builder adds one"
}

// About ties a word to its claim's inputs in a tree.
func (s *Sensor) About(ctx context.Context, req Request, c claims.Claim, word Word) (Word, error) {
	m, err := s.describe(ctx, req)
	if err != nil {
		return word, err
	}
	if why := m.noInputs(c); why != "" && word.Holds {
		return word, fmt.Errorf("%s cannot be confirmed: %s", c.ID, why)
	}
	word.Inputs = m.manualInputs(c)
	return word, nil
}

func (m *Measurement) judgeManual(_ context.Context, r *Result) (check.Verdict, error) {
	r.Inputs = m.manualInputs(r.Claim)
	return m.wordOn(r.Claim)
}

func (m *Measurement) wordOn(c claims.Claim) (_ check.Verdict, err error) {
	inputs := m.manualInputs(c)
	var words []Word
	if read := m.sensor.Owner.Words; read != nil {
		words, err = read()
	}
	words = lo.Filter(words, func(w Word, _ int) bool { return w.Claim == c.ID })
	word, _, said := lo.FindLastIndexOf(words, func(w Word) bool { return w.Inputs == inputs })
	switch why := m.noInputs(c); {
	case why != "" && (!said || word.Holds):
		return check.Owed.Saying("%s", why), err
	case said && word.Holds:
		return check.Met.Saying("the owner says so"), err
	case said:
		return check.Unmet.Saying("the owner looked, and says no: %s", word.Reason).With(c.Manual), err
	case len(words) > 0:
		return check.Owed.Saying("its inputs have changed, so the owner must look again: %s", c.Manual), err
	}
	return check.Owed.Saying("the owner must look: %s", c.Manual), err
}

func (m *Measurement) judgePushed(ctx context.Context, r *Result) (check.Verdict, error) {
	repo, target, work := m.bench.Repo, r.Claim.Pushed, m.sensor.Owner.WorkTree
	if work == "" {
		return check.Owed.Saying("no run pushes; merge the branch, push it to %s, and see with `recurve verify`", target), nil
	}
	head, err := repo.TreeOf(ctx, repo.Head)
	if err != nil {
		return check.Verdict{}, err
	}
	if changes, err := repo.Diff(ctx, head, work); err != nil || len(changes) > 0 {
		names := lo.Map(changes, func(c world.Change, _ int) string { return c.Path })
		return check.Unmet.Saying("the work tree is not clean; commit %s, and push to %s", text.List(names, 3), target), err
	}
	const patience = 30 * time.Second
	asking, cancel := context.WithTimeout(ctx, lo.Ternary(r.Claim.Timeout > 0, r.Claim.Limit(), patience))
	defer cancel()
	remote, branch, _ := strings.Cut(target, "/")
	tip, err := clone.RemoteTip(asking, repo, remote, branch)
	if err != nil {
		return check.Unknown.Saying("%s could not be asked; see that `git ls-remote %[1]s` works", remote).With(err.Error()), ctx.Err()
	} else if tip == "" {
		return check.Unmet.Saying("%s has no branch %s; run `git push %[1]s HEAD:%[2]s`", remote, branch), nil
	}
	switch on, err := repo.Contains(ctx, tip, repo.Head); {
	case err != nil:
		return check.Unknown.Saying("%s is at %s, which this repository lacks; run `git fetch %s`", target, tip.Short(), remote), ctx.Err()
	case !on:
		return check.Unmet.Saying("%s is not on %s; run `git push %s HEAD:%s`", repo.Head.Short(), target, remote, branch), nil
	}
	return check.Met.Saying("%s is on %s", repo.Head.Short(), target), nil
}
