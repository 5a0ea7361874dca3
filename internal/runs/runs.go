// Package runs plans a run, starts or resumes it, and ties the loop to the evidence log.
package runs

import (
	"cmp"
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
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/notify"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Options override the contract's settings for one run. A zero value overrides nothing.
type Options struct {
	Agent, Branch    string
	Cycles, Patience int
	Hours, Dollars   float64
	Tokens           int64

	Resume    bool // go on with the last run, or the last on Branch; limits are then totals
	Notify    notify.Target
	KeepAwake bool
}

// A Run is ready to start.
type Run struct {
	Branch     string                `json:"branch"`
	Base       world.Commit          `json:"base"`
	Agents     map[actor.Role]string `json:"agents"`
	Team       agents.Team           `json:"team"`
	Limits     claims.Limits         `json:"limits"`
	Sandbox    string                `json:"sandbox"`
	Approved   bool                  `json:"approved"`
	Exemptions []sense.Exemption     `json:"exemptions,omitempty"`
	Waivers    []sense.Waiver        `json:"waivers,omitempty"`
	Notifies   string                `json:"notifies,omitempty"` // "command" or "webhook"
	Resumed    *Resumed              `json:"resumed,omitempty"`
	Left       []string              `json:"uncommitted,omitempty"` // changes that the run does not see

	project  *project.Project
	options  Options
	refs     string // the prefix of the refs that it saves
	tree     world.Tree
	contract *claims.Contract
}

// Plan checks all that can be checked before a run spends anything.
func Plan(ctx context.Context, p *project.Project, o Options) (_ *Run, err error) {
	r := &Run{Sandbox: p.Sandbox(), project: p, options: o}
	p.Sensor.Owner.WorkTree = "" // what a run measures is never the owner's to have pushed yet
	if err := o.Notify.Check(); err != nil {
		return nil, project.Usagef("%w", err)
	} else if o.Notify != "" {
		r.Notifies = lo.Ternary(o.Notify.IsWebhook(), "webhook", "command")
	}
	if err := lo.Ternary(o.Resume, r.planResume, r.planNew)(ctx); err != nil {
		return nil, err
	}
	l := &r.Limits
	l.Cycles, l.Patience, l.Tokens = cmp.Or(o.Cycles, l.Cycles), cmp.Or(o.Patience, l.Patience), cmp.Or(o.Tokens, l.Tokens)
	l.Hours, l.Dollars = min(cmp.Or(o.Hours, l.Hours), claims.MaxHours), cmp.Or(o.Dollars, l.Dollars)
	settings := r.contract.Settings
	if err := rails.ForAgents(p.Repo, settings); err != nil {
		return nil, err
	}
	settings.Limits = r.Limits
	if r.Team, err = agents.Find(ctx, p, settings, r.options.Agent); err != nil {
		return nil, err
	}
	r.Agents = r.Team.Commands()
	if err := p.RequireSigned(r.contract.Files, ""); err != nil {
		return nil, err
	}
	if r.Exemptions, err = p.Exemptions(); err != nil {
		return nil, err
	}
	if r.Waivers, err = p.Waivers(); err != nil {
		return nil, err
	}
	r.Approved, err = p.Approved(r.contract)
	return r, err
}

func (r *Run) planNew(ctx context.Context) error {
	p := r.project
	contract, err := p.Contract(ctx)
	if err != nil {
		return err
	}
	if err := cmp.Or(project.Admit(contract), rails.ForAgents(p.Repo, contract.Settings)); err != nil {
		return err
	}
	if r.Branch, r.Base, r.Limits = r.options.Branch, p.Repo.Head, contract.Settings.Limits; r.Branch == "" {
		r.Branch = newBranchName(ctx, p)
	}
	if err := clone.CheckBranch(ctx, p.Repo, r.Branch); err != nil {
		return project.Usagef("%w", err)
	}
	if err := r.requireCommitted(ctx, contract); err != nil {
		return err
	}
	r.refs = recurve.FreeRefs(ctx, p.Repo, r.Branch)
	r.contract, err = sense.LoadContract(ctx, p.Repo, r.tree)
	return err
}

func newBranchName(ctx context.Context, p *project.Project) string {
	stamp := time.Now().Format("recurve/20060102-150405")
	name := stamp
	for n := 2; p.Repo.HasRefs(ctx, "refs/heads/"+name); n++ {
		name = fmt.Sprint(stamp, "-", n)
	}
	return name
}

func (r *Run) requireCommitted(ctx context.Context, contract *claims.Contract) (err error) {
	p := r.project
	if r.tree, err = p.Repo.TreeOf(ctx, r.Base); err != nil {
		return err
	}
	changes, err := p.Repo.Diff(ctx, r.tree, p.Tree)
	if err != nil || len(changes) == 0 {
		return err
	}
	r.Left = lo.Map(changes, func(c world.Change, _ int) string { return c.Path })
	named, err := p.Sensor.Named(ctx, p.Request(contract))
	if err != nil {
		return err
	}
	missing := lo.Filter(r.Left, func(name string, _ int) bool {
		return contract.Has(name) && name != claims.LedgerFile || slices.Contains(named, name)
	})
	if len(missing) > 0 {
		return fmt.Errorf("a run starts from HEAD, and these files of the contract and its checks are not committed: %s; `recurve approve` offers to commit them", text.List(missing, 8))
	}
	copies, err := r.goalCopies(ctx, changes)
	r.Left = lo.Without(r.Left, copies...)
	return err
}

// goalCopies names the owner's own files of goals that `plan` has put in the contract, where the run does see them.
func (r *Run) goalCopies(ctx context.Context, changes []world.Change) ([]string, error) {
	committed, err := r.project.Repo.List(ctx, r.tree)
	goals := lo.FilterSliceToMap(committed.Under(claims.SuitesDir), func(f world.File) (string, bool, bool) {
		return f.ID, true, paths.Match([]string{claims.GoalFile("*")}, f.Path)
	})
	return lo.FilterMap(changes, func(c world.Change, _ int) (string, bool) { return c.Path, !c.Old.Exists() && goals[c.New.ID] }), err
}

// A Preview is what a run would do first.
type Preview struct {
	Vector  controller.Vector   `json:"vector"`
	Referee map[string][]string `json:"referee"`
	Role    actor.Role          `json:"role,omitempty"`
	Item    string              `json:"item,omitempty"`
	Prompt  string              `json:"prompt,omitempty"`
	Faulty  []*sense.Result     `json:"faulty,omitempty"` // checks that can show nothing, on which a run halts
}

// Preview measures the base. It starts no agent, and makes no branch and no approval.
func (r *Run) Preview(ctx context.Context) (Preview, error) {
	m, err := r.project.Sensor.Start(ctx, r.tree, r.Base, r.contract, sense.Incremental)
	if err != nil {
		return Preview{}, err
	}
	referee, err := m.Referee(ctx)
	if err != nil {
		return Preview{}, err
	}
	turn, _, err := agenda.FirstTurn(ctx, m)
	return Preview{m.Vector, referee.Describe(), turn.Role, turn.Item, turn.Prompt, lo.Filter(m.Unmet(), func(r *sense.Result, _ int) bool { return r.Faulty })}, err
}

// Ready refuses a run that lacks an agent, a sandbox or an approval. yes approves a first contract.
func (r *Run) Ready(yes bool) error {
	if err := r.Team.Ready(actor.Builder, actor.Author, actor.Adversary, actor.Prover); err != nil {
		return err
	}
	switch {
	case r.project.Unsandboxed != nil:
		return r.project.RequireSandbox()
	case !r.Approved && !yes:
		return errors.New("the contract is not approved; review it with `recurve approve`, or pass --yes")
	}
	return nil
}
