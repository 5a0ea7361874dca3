package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// RunOptions override the contract's settings for one run. A zero value overrides nothing.
type RunOptions struct {
	Agent, Branch    string
	Cycles, Patience int
}

// A Run is ready to start.
type Run struct {
	Branch     string                `json:"branch"`
	Base       world.Commit          `json:"base"`
	Agents     map[actor.Role]string `json:"agents"`
	Team       Team                  `json:"team"`
	Limits     claims.Limits         `json:"limits"`
	Sandbox    string                `json:"sandbox"`
	Approved   bool                  `json:"approved"`
	Exemptions []sense.Exemption     `json:"exemptions,omitempty"`
	Left       []string              `json:"uncommitted,omitempty"` // changes that the run does not see

	project  *Project
	tree     world.Tree
	contract *claims.Contract
}

// PlanRun checks all that can be checked before a run spends anything.
func (p *Project) PlanRun(ctx context.Context, o RunOptions) (*Run, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	if err := Admit(contract); err != nil {
		return nil, err
	}
	settings := contract.Settings
	if err := sense.CheckRails(p.Repo, settings); err != nil {
		return nil, err
	}
	r := &Run{Branch: o.Branch, Base: p.Repo.Head, Limits: settings.Limits, Sandbox: p.Sandbox(), project: p}
	r.Limits.Cycles, r.Limits.Patience = lo.CoalesceOrEmpty(o.Cycles, r.Limits.Cycles), lo.CoalesceOrEmpty(o.Patience, r.Limits.Patience)
	if r.Team, err = p.Team(ctx, settings, o.Agent); err != nil {
		return nil, err
	}
	r.Agents = r.Team.Commands()
	if r.Branch == "" {
		r.Branch = p.newBranchName(ctx)
	}
	if err := p.Repo.CheckBranch(ctx, r.Branch); err != nil {
		return nil, UsageError{err}
	}
	if err := r.requireCommitted(ctx, contract); err != nil {
		return nil, err
	}
	if r.contract, err = sense.LoadContract(ctx, p.Repo, r.tree); err != nil {
		return nil, err
	}
	if err := p.requireSigned(r.contract.Files, ""); err != nil {
		return nil, err
	}
	if r.Exemptions, err = p.Exemptions(); err != nil {
		return nil, err
	}
	r.Approved, err = p.approved(r.contract)
	return r, err
}

func (p *Project) newBranchName(ctx context.Context) string {
	stamp := time.Now().Format("recurve/20060102-150405")
	name := stamp
	for n := 2; p.Repo.HasRefs(ctx, "refs/heads/"+name); n++ {
		name = fmt.Sprint(stamp, "-", n)
	}
	return name
}

func (r *Run) requireCommitted(ctx context.Context, contract *claims.Contract) (err error) {
	p := r.project
	if r.tree, r.Left, err = p.uncommitted(ctx); err != nil || len(r.Left) == 0 {
		return err
	}
	named, err := p.sensor.Named(ctx, sense.Request{Tree: p.tree, Head: p.Repo.Head, Contract: contract})
	if err != nil {
		return err
	}
	missing := lo.Filter(r.Left, func(name string, _ int) bool {
		return claims.InContract(name) && name != claims.LedgerFile || slices.Contains(named, name)
	})
	if len(missing) > 0 {
		return fmt.Errorf("a run starts from HEAD, and these files of the contract and its checks are not committed: %s; `recurve approve` offers to commit them", text.List(missing, 8))
	}
	return nil
}

// A Preview is what a run would do first.
type Preview struct {
	Vector  controller.Vector   `json:"vector"`
	Referee map[string][]string `json:"referee"`
	Role    actor.Role          `json:"role,omitempty"`
	Item    string              `json:"item,omitempty"`
	Prompt  string              `json:"prompt,omitempty"`
}

// Preview measures the base. It starts no agent, and makes no branch and no approval.
func (r *Run) Preview(ctx context.Context) (Preview, error) {
	m, err := r.project.sensor.Start(ctx, r.tree, r.Base, r.contract, sense.Incremental)
	if err != nil {
		return Preview{}, err
	}
	referee, err := m.Referee(ctx)
	if err != nil {
		return Preview{}, err
	}
	turn, _, err := recurve.FirstTurn(ctx, m)
	return Preview{m.Vector, referee.Describe(), turn.Role, turn.Item, turn.Prompt}, err
}

// Ready refuses a run that lacks an agent, a sandbox or an approval. yes approves a first contract.
func (r *Run) Ready(yes bool) error {
	if err := r.Team.Ready(actor.Builder, actor.Author, actor.Adversary, actor.Prover); err != nil {
		return err
	}
	switch {
	case r.project.Unsandboxed != nil:
		return fmt.Errorf("%w. To let the agent run with all your rights instead, pass --no-sandbox", r.project.Unsandboxed)
	case !r.Approved && !yes:
		return errors.New("the contract is not approved; review it with `recurve approve`, or pass --yes")
	}
	return nil
}

// Start runs the loop, after [Run.Ready]. started is called once the run has its branch.
func (r *Run) Start(ctx context.Context, started func(), observe func(recurve.Event)) (_ recurve.Event, err error) {
	p := r.project
	unlock, err := p.Repo.LockRun("on the branch " + r.Branch)
	if err != nil {
		return recurve.Event{}, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	branch, err := recurve.NewBranch(ctx, p.config, r.Branch)
	if err != nil {
		return recurve.Event{}, err
	}
	defer branch.Close()
	p.recorder.Hide(r.contract.Settings)
	end, err := p.recorder.Append(evidence.Entry{Event: evidence.RunStarted, Fields: evidence.Started{
		Branch: r.Branch, Base: r.Base, Contract: r.contract.Files.Digest(), Agents: r.Agents, Limits: r.Limits,
		Sandbox: r.Sandbox, Exemptions: r.Exemptions, WorkTree: p.Repo.Root,
	}})
	if err != nil {
		return recurve.Event{}, err
	}
	p.recorder.Run = end.Seq
	started()
	loop := recurve.Loop{World: branch, Sensor: p.sensor, Actors: r.Team.Actors(), Limits: r.Limits, Exemptions: r.Exemptions}
	var spendErr error
	defer func() { err = errors.Join(err, spendErr) }()
	loop.Observe = func(e recurve.Event) {
		spendErr = errors.Join(spendErr, p.recorder.Event(e))
		if observe(e); len(e.Exempted) > 0 && e.Outcome == recurve.Committed {
			spendErr = errors.Join(spendErr, p.Revoke(e.Exempted))
		}
	}
	if !r.Approved {
		loop.Admitted = func() error { return p.approvals.Approve(r.contract.Files) }
	}
	return loop.Run(ctx, r.Base, r.tree, r.contract)
}
