package planning

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Options say how a goal is drafted.
type Options struct {
	Suite    string // empty to name it after the goal
	Agent    string
	Tries    int
	NoSealed bool

	Observe func(Try)
	Report  func(actor.Activity)
}

// A Session is ready to draft a goal, once that is admitted.
type Session struct {
	Options
	Author *agents.Agent

	project  *project.Project
	contract *claims.Contract
	goal     *GoalFile
	team     agents.Team
}

// Start checks all that can be checked before the owner is interviewed, or an author is paid.
func Start(ctx context.Context, p *project.Project, goal *GoalFile, o Options) (*Session, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	team, err := agents.Find(ctx, p, contract.Settings, o.Agent)
	if err != nil {
		return nil, err
	}
	traces, err := goals.Traces(contract)
	if _, _, inSuite := goal.Suite(); o.Suite == "" && !inSuite {
		earlier := extended(goal, traces)
		if o.Suite = earlier.Suite; len(earlier.Unclaimed) == 0 && o.Suite != "" && bytes.Equal(contract.Files[claims.GoalFile(o.Suite)], goal.Bytes()) {
			return nil, project.Usagef("this goal is planned already, as the suite %s; `recurve run` works on it, and `recurve plan %s` drafts it again", o.Suite, claims.GoalFile(o.Suite))
		}
	}
	o.Suite = cmp.Or(o.Suite, suiteFor(goal, contract.Files))
	others := lo.FlatMap(traces, func(t goals.Trace, _ int) []error { return lo.Ternary(t.Suite == o.Suite, nil, t.Faults()) })
	err = cmp.Or(err, lo.FirstOrEmpty(others), amend.CheckSuite(o.Suite), keepsGoal(goal, o.Suite, traces), team.Ready(actor.Author), p.RequireSandbox(), rails.ForAgents(p.Repo, contract.Settings))
	return &Session{o, team.Of(actor.Author), p, contract, goal, team}, err
}

// extended finds the suite whose every assertion the goal repeats, as it does when the owner's own copy has grown.
func extended(goal *GoalFile, traces []goals.Trace) goals.Trace {
	repeated := func(old goals.Traced) bool {
		return lo.ContainsBy(goal.Assertions, func(a admission.Assertion) bool { return a.ID == old.ID && a.Text == old.Text })
	}
	return lo.MaxBy(
		lo.Filter(traces, func(t goals.Trace, _ int) bool { return len(t.Assertions) > 0 && lo.EveryBy(t.Assertions, repeated) }),
		func(a, b goals.Trace) bool { return len(a.Assertions) > len(b.Assertions) })
}

// keepsGoal refuses to put a goal in the place of a suite's own, if that would drop one of its assertions.
func keepsGoal(goal *GoalFile, suite string, traces []goals.Trace) error {
	old, _ := lo.Find(traces, func(t goals.Trace) bool { return t.Suite == suite })
	kept := lo.KeyBy(goal.Assertions, func(a admission.Assertion) string { return a.ID })
	if lost, ok := lo.Find(old.Assertions, func(a goals.Traced) bool { return !lo.HasKey(kept, a.ID) }); ok {
		return project.Usagef("the suite %s has a goal, and this one would drop %q from it; to extend that goal, edit %s and give that file to `recurve plan`",
			suite, lo.Ellipsis(lost.Text, 80), claims.GoalFile(suite))
	}
	return nil
}

// HasBuilder reports whether the settings name the agent that a run needs.
func (s *Session) HasBuilder() bool { return s.contract.Settings.Agents.Builder != "" }

// A Plan is a drafted suite, for the owner to read.
type Plan struct {
	Suite    string      `json:"suite"`
	Author   string      `json:"author"`
	Usage    actor.Usage `json:"usage"`
	Ref      string      `json:"ref,omitempty"` // where the draft is kept, whatever becomes of it
	Faults   []string    `json:"faults,omitempty"`
	Blocked  string      `json:"blocked,omitempty"`
	Unsealed string      `json:"unsealed,omitempty"` // why it has no sealed checks
	Review   *Review     `json:"review,omitempty"`   // nil unless it can be approved

	drafted *project.Project // as it would be with the draft in its work tree
	changes []world.Change
}

// Draft has the author write the checks of an admitted goal. It writes nothing to the work tree.
// Even with an error, the plan says where the author's work is.
func (s *Session) Draft(ctx context.Context, report admission.Report) (plan Plan, err error) {
	p, goal := s.project, s.goal.Goal
	if report.Verdict != admission.Admitted {
		return plan, errors.New("the goal is not admitted, so no author may see it")
	}
	plan.Suite, plan.Author = s.Suite, s.Author.Name()
	if err := s.takeAnswers(ctx); err != nil {
		return plan, err
	}
	base, err := p.Sensor.Start(ctx, p.Tree, p.Repo.Head, s.contract, sense.Incremental)
	if err != nil {
		return plan, err
	}
	if r, ok := lo.Find(base.Results, func(r *sense.Result) bool { return r.Faulty && r.Claim.File != claims.SuiteFile(plan.Suite) }); ok {
		return plan, fmt.Errorf("no contract can be approved until %s is mended: %s", r.ID, r.Reason)
	}
	workshop, err := lab.New(p.Config, "agent")
	if err != nil {
		return plan, err
	}
	defer workshop.Close()
	d := &drafter{
		Lab: workshop, Sensor: p.Sensor, Author: s.team.Actors()[actor.Author], Base: base,
		Suite: plan.Suite, Goal: goal, Tries: s.Tries, Observe: s.Observe, Report: s.Report,
	}
	draft, err := d.Draft(ctx)
	if err == nil && draft.Sound() && !s.NoSealed {
		draft, plan.Unsealed, err = seal(ctx, d, draft)
	}
	plan.Usage, plan.Faults, plan.Blocked = d.Spent, draft.Faults, draft.Blocked
	if draft.Tree != "" {
		err = errors.Join(err, plan.keep(context.WithoutCancel(ctx), p, draft))
	}
	if err == nil && draft.Sound() {
		err = plan.review(ctx, goal, base, draft.Baseline)
	}
	return plan, err
}

// takeAnswers reads the work tree again if the interview has written to the contract.
func (s *Session) takeAnswers(ctx context.Context) (err error) {
	if _, _, inSuite := s.goal.Suite(); !inSuite || !s.goal.Saved {
		return nil
	}
	if s.project.Tree, err = s.project.Repo.Snapshot(ctx); err == nil {
		s.contract, err = s.project.Contract(ctx)
	}
	return err
}
