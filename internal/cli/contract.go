package cli

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

func (a *app) initCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first contract from the repository's tests",
		Long: `Run the tests and write .recurve/. Passing tests become guards. Failing tests
become goals if you agree, and optional claims if not. Functions that no test
runs today are deferred, so that a run answers only for the code that it touches.`,
		Example: `  recurve init
  recurve init --yes`,
		Args: noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			done, err := amend.Init(ctx, p, func(failing []*sense.Result) (bool, error) {
				names := lo.Map(failing, func(r *sense.Result, _ int) string { return r.Tests[0].Name })
				return a.confirm(ctx, fmt.Sprintf("Failing: %s. Should the agent make %s pass?", text.List(names, 8), lo.Ternary(len(names) == 1, "it", "them")), yes)
			})
			if err == nil && a.json {
				a.document("init", done)
			} else if err == nil {
				a.initialised(done)
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make every failing test a goal, without asking")
	return cmd
}

func (a *app) initialised(done amend.Setup) {
	a.say("Wrote %s.\n", text.List(done.Files, 5))
	if done.Runner == "" {
		a.say("No Go module or other test runner was found. Add claims with `run` or `probe` checks to %s, then run `recurve approve`.", claims.SuiteFile(project.FirstSuite))
		return
	}
	rows := [][]string{{"guards", text.Count(done.Guards, "test")}}
	if done.Uncompiled > 0 {
		rows = append(rows, []string{"open", text.Count(done.Uncompiled, "guard") + " that must be made to compile"})
	}
	for _, kind := range []lo.Entry[string, []string]{{Key: "goals", Value: done.Goals}, {Key: "optional", Value: done.Optional}} {
		if len(kind.Value) > 0 {
			rows = append(rows, []string{kind.Key, text.List(kind.Value, 8)})
		}
	}
	a.table("  ", append(rows, []string{"deferred", text.Count(done.Deferred, "function") + " that no passing test runs"}))
	if len(done.Broken) > 0 {
		a.say("\nThese could not be measured, and count as work:")
		a.evidence(done.Broken)
	}
	a.say("")
	a.referee(done.Referee)
	agent := lo.FirstOr(done.Agents, "'COMMAND'")
	next := fmt.Sprintf("`recurve plan 'YOUR GOAL' --agent %s`, or write a failing test and run `recurve approve`", agent)
	switch {
	case done.Guards+len(done.Goals)+len(done.Optional) == 0:
		a.say("\nThere are no tests yet.")
	case len(done.Goals)+len(done.Broken)+done.Uncompiled == 0:
		a.say("\nThere is no goal yet.")
	default:
		next = fmt.Sprintf("`recurve approve`, then `recurve run --agent %s`", agent)
	}
	if len(done.Agents) > 0 {
		a.say("\nAgents on your PATH: %s. To keep one, set agents.builder in %s.", text.List(done.Agents, 8), claims.SettingsFile)
	}
	a.say("\nNext: %s.", next)
}

func (a *app) approveCommand() *cobra.Command {
	var consent consent
	cmd := &cobra.Command{
		Use:   "approve",
		Short: "Review the contract, approve it, and commit it",
		Long: `Measure the work tree as the baseline, show what has changed or weakened since
the last approval, and approve the contract's exact bytes. Then offer to commit
the contract with the files that its checks are made of, and nothing else.`,
		Example: `  recurve approve
  recurve approve --yes --no-commit`,
		Args: noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			proposal, err := amend.Propose(ctx, p)
			if err != nil {
				return err
			}
			if !a.json {
				a.proposal(proposal)
			}
			var done approved
			if len(proposal.Refused) == 0 {
				if done, err = a.approve(ctx, p, proposal, consent); err != nil {
					return err
				}
			}
			if a.answer(done.Approved); a.json {
				a.document("approve", done, proposal)
			} else {
				a.approval(done, proposal)
			}
			return nil
		}),
	}
	consent.flags(cmd)
	return cmd
}

// consent is how the owner wants a contract approved.
type consent struct {
	yes, noCommit bool
	key           string
}

func (c *consent) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "approve and commit without asking")
	cmd.Flags().StringVar(&c.key, "key", "", "sign the contract with the SSH key in `FILE`")
	cmd.Flags().BoolVar(&c.noCommit, "no-commit", false, "leave committing to you")
}

type approved struct {
	Approved bool         `json:"approved"`
	Commit   world.Commit `json:"commit,omitempty"`
}

func (a *app) approve(ctx context.Context, p *project.Project, proposal *amend.Proposal, c consent) (done approved, err error) {
	if done.Approved, err = a.confirm(ctx, "Approve this contract?", c.yes); err != nil || !done.Approved {
		return done, err
	}
	if err := amend.Approve(ctx, p, proposal, c.key); err != nil || c.noCommit || len(proposal.Uncommitted) == 0 {
		return done, err
	}
	if commit, err := a.confirm(ctx, "Commit "+text.List(proposal.Uncommitted, 20)+"?", c.yes); err != nil || !commit {
		return done, err
	}
	if done.Commit, err = amend.Commit(ctx, p, proposal); err != nil {
		err = fmt.Errorf("the contract is approved, but not committed: %w; commit it yourself", err)
	}
	return done, err
}

func (a *app) proposal(p *amend.Proposal) {
	quiet, shown := lo.FilterReject(p.Claims, func(r *sense.Result, _ int) bool { return r.Claim.Kind == claims.Guard && r.Status == sense.Green })
	a.say("%s", strong("Baseline"))
	a.table("  ", append(lo.Map(shown, claimRow), lo.Ternary(len(quiet) == 0, nil, [][]string{{word(sense.Green), text.Count(len(quiet), "guard")}})...))
	a.say("  %s\n", p.Vector)
	switch {
	case p.First:
		a.say("This is the repository's first contract.")
	case len(p.Changes) == 0:
		a.say("The contract is as it was approved.")
	default:
		a.say("%s", strong("Since the last approval"))
	}
	a.table("  ", lo.Map(p.Changes, func(c claims.Change, _ int) []string {
		return []string{lo.Ternary(c.Weakens, bad("weakens"), "changes"), text.Line(c.What)}
	}))
	if len(p.Checks) > 0 {
		a.say("%s %s", warn("These checks differ from HEAD:"), text.List(p.Checks, 20))
	}
}

func (a *app) approval(done approved, p *amend.Proposal) {
	switch {
	case len(p.Refused) > 0:
		a.say("\n%s These checks can show nothing:", bad("Refused."))
		a.evidence(p.Refused)
	case !done.Approved:
		a.say("Not approved.")
	case done.Commit != "":
		a.say("%s Committed %s as %s.", good("Approved."), text.List(p.Uncommitted, 8), done.Commit.Short())
	case len(p.Uncommitted) > 0:
		a.say("%s Before a run, commit %s.", good("Approved."), text.List(p.Uncommitted, 8))
	default:
		a.say("%s", good("Approved."))
	}
}
