package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/planning"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) planCommand() *cobra.Command {
	options := planning.Options{Observe: a.try, Report: func(news actor.Activity) { a.progress("the author: "+news.Doing, 0, 0) }}
	var consent consent
	var answers, rater string
	cmd := &cobra.Command{
		Use:   "plan FILE|-|SENTENCE",
		Short: "Turn a goal in plain words into an approved contract",
		Long: `Admit the goal, and ask about what cannot be checked. Then have the author draft
claims, tests, a counterexample and sealed checks, in a checkout in which it can
write nothing else. What passes already, is broken, or leaves an assertion with
no claim goes back to it. You read one page, and approval commits the draft.

Exit codes: 0 approved; 1 the goal or the draft is refused; 2 it needs you.`,
		Example: `  recurve plan 'The 101st request in a minute gets 429.'
  recurve plan goal.md --agent claude`,
		Args: func(cmd *cobra.Command, args []string) error {
			return lo.Ternary(options.Tries < 1, errors.New("--tries must be 1 or more"), oneGoal(cmd, args))
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			goal, err := a.readGoal(ctx, args[0])
			if err != nil {
				return err
			}
			session, err := planning.Start(ctx, p, goal, options)
			if err != nil {
				return err
			}
			rating, err := planning.Rating(ctx, p, goal, rater)
			if err != nil {
				return err
			}
			report, err := a.admit(ctx, goal, rating, answers, true)
			if err != nil {
				return err
			}
			outcome := planned{Report: report}
			if a.answer(false); report.Verdict == admission.Admitted {
				err = a.draft(ctx, p, session, consent, &outcome)
			} else if !a.json {
				a.admission(report)
			}
			if a.json && err == nil {
				a.document("plan", outcome)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Agent, "agent", "", "the author: a preset, or a shell `COMMAND`")
	flags.StringVar(&options.Suite, "suite", "", "the new suite's `NAME` (default: from the goal)")
	flags.IntVar(&options.Tries, "tries", 3, "give the author `N` turns for the draft, and as many for the sealed checks")
	flags.BoolVar(&options.NoSealed, "no-sealed", false, "ask for no sealed checks")
	flags.StringVar(&answers, "answers", "", answersUsage)
	flags.StringVar(&rater, "rater", "", raterUsage)
	consent.flags(cmd)
	return cmd
}

// planned is all that came of a goal.
type planned struct {
	admission.Report
	*planning.Plan
	approved
}

func (a *app) draft(ctx context.Context, p *project.Project, session *planning.Session, consent consent, outcome *planned) error {
	a.tell("%s: %s. Drafting the suite %s.", word(admission.Admitted), text.Count(len(outcome.Assertions), "assertion"), text.Line(session.Suite))
	a.teamNotes(agents.Team{session.Author})
	plan, err := session.Draft(ctx, outcome.Report)
	defer func() {
		if plan.Ref != "" && !outcome.Approved {
			a.tell("The draft is kept. To edit and approve it: git cherry-pick -n %s && recurve approve", plan.Ref)
		}
	}()
	if outcome.Plan = &plan; err != nil {
		return err
	}
	if !a.json {
		a.page(plan)
	}
	if plan.Review == nil {
		a.exit = lo.Ternary(plan.Blocked == "", exitNo, exitUnsure)
		return nil
	}
	if !consent.yes && (a.json || !a.asks) { // nobody has read the page
		a.tell("Not approved, since %s; --yes approves without asking.", lo.Ternary(a.json, "--json asks nothing", "there is no terminal on which to ask"))
		a.exit = exitUnsure
		return nil
	}
	if ok, err := a.confirm(ctx, "Approve"+lo.Ternary(consent.noCommit, "", " and commit")+" this plan?", consent.yes); err != nil || !ok {
		return err
	}
	if err := plan.Accept(ctx); err != nil {
		return err
	}
	consent.yes, plan.Ref = true, ""
	if outcome.approved, err = a.approve(ctx, p, plan.Review.Proposal, consent); err != nil {
		return err
	}
	if a.answer(true); !a.json {
		a.approval(outcome.approved, plan.Review.Proposal)
		a.say("Next: `recurve run%s`.", lo.Ternary(session.HasBuilder(), "", " --agent "+agentWord(session.Author)))
	}
	return nil
}

// agentWord is an agent as --agent takes it. A shell command is not repeated, since it may hold a key.
func agentWord(agent *agents.Agent) string {
	return lo.Ternary(agent.Preset == "", "'COMMAND'", text.Word(agent.Command))
}

func (a *app) try(t planning.Try) {
	task := lo.Ternary(t.Stage == planning.Sealing, "sealed checks", "checks")
	if !t.Ended {
		a.tell("%s the author writes %s", strong(fmt.Sprint("try ", t.Number, ":")), task)
		a.progress("waiting for the author", 0, 0)
	}
	for _, fault := range lo.Slice(t.Faults, 0, 10) {
		first, _, _ := strings.Cut(fault, "\n")
		a.tell("  %s %s", warn("sent back:"), text.Line(first))
	}
}
