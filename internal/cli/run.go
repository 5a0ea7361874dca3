package cli

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) runCommand() *cobra.Command {
	var options project.RunOptions
	var yes, dry bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Let an agent work until the controller says stop",
		Long: `Work from HEAD, on a new branch that only ever holds certified commits. Your
work tree, index and HEAD are not touched.

The agent is a preset (claude, codex, gemini, opencode or aider, with :MODEL to
choose a model) or any shell command. It runs in a disposable checkout, reads its
prompt from stdin, and edits files.

Exit codes: 0 STOP-SUCCESS; 1 STOP-REVERT; 2 a halt.`,
		Example: `  recurve run --agent claude
  recurve run --agent 'my-agent --yes'
  recurve run --dry-run
  recurve run --branch rate-limit --cycles 10`,
		Args: func(cmd *cobra.Command, args []string) error {
			if changed := cmd.Flags().Changed; changed("cycles") && options.Cycles < 1 || changed("patience") && options.Patience < 1 {
				return project.Usagef("--cycles and --patience must be 1 or more")
			}
			return noArgs(cmd, args)
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			run, err := p.PlanRun(ctx, options)
			if err != nil {
				return err
			}
			if dry {
				return a.preview(ctx, run, yes)
			}
			if err := run.Ready(yes); err != nil {
				return err
			}
			end, err := a.follow(ctx, run, func() { a.plan(run) })
			if end.Summary != nil && !a.json {
				a.nextSteps(run, end)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Agent, "agent", "", "the preset or shell `COMMAND` of the builder and the author")
	flags.StringVar(&options.Branch, "branch", "", "the new branch's `NAME` (default recurve/<date>-<time>)")
	flags.IntVar(&options.Cycles, "cycles", 0, "halt after `N` cycles (default limits.cycles)")
	flags.IntVar(&options.Patience, "patience", 0, "give an item up after `N` stalls (default limits.patience)")
	flags.BoolVarP(&yes, "yes", "y", false, "approve a first contract; never a changed one")
	flags.BoolVar(&dry, "dry-run", false, "show the boundary and the first prompt, and start no agent")
	return cmd
}

// follow starts a run and shows its events. An error that the last event reports is not returned again.
func (a *app) follow(ctx context.Context, run *project.Run, header func()) (recurve.Event, error) {
	started := lo.Ternary(a.json, func() { a.document("run", map[string]string{"event": "run.started"}, run) }, header)
	end, err := run.Start(ctx, started, func(e recurve.Event) {
		if a.json {
			a.document("run", e, map[string]string{"branch": run.Branch})
		} else {
			a.event(e)
		}
	})
	if end.Summary == nil {
		return end, err
	}
	a.exit = lo.ValueOr(map[controller.Verdict]int{controller.StopSuccess: exitYes, controller.StopRevert: exitNo}, end.Verdict, exitUnsure)
	return end, nil
}

func (a *app) plan(run *project.Run) {
	l := run.Limits
	rows := [][]string{{"branch", text.Line(run.Branch) + ", from " + run.Base.Short()}}
	rows = append(rows, teamRows(run.Team)...)
	for _, exemption := range run.Exemptions {
		rows = append(rows, []string{"exempt", text.Line(exemption.String())})
	}
	a.table("", append(rows,
		[]string{"limits", fmt.Sprintf("%s, %g hours, patience %d, %s", text.Count(l.Cycles, "cycle"), l.Hours, l.Patience, text.Count(l.Pivots, "pivot"))},
		[]string{"budget", budget(l)},
		[]string{"sandbox", word(run.Sandbox)}))
	a.teamNotes(run.Team)
	if len(run.Left) > 0 {
		a.tell("%s the run does not see your uncommitted changes to %s", warn("note:"), text.List(run.Left, 5))
	}
}

func (a *app) preview(ctx context.Context, run *project.Run, yes bool) error {
	preview, err := run.Preview(ctx)
	if err != nil {
		return err
	}
	if a.json {
		a.document("dry-run", run, preview)
		return nil
	}
	a.plan(run)
	a.say("\n%s %s\n", strong("base"), preview.Vector)
	a.referee(preview.Referee)
	if preview.Prompt == "" {
		a.say("\nThere is no work for an agent.")
	} else {
		a.say("\nThe first prompt, for the %s:\n\n%s", preview.Role, text.Indent(preview.Prompt, 2))
	}
	if err := run.Ready(yes); err != nil {
		a.tell("\n%s %s", warn("A run would not start:"), text.Line(err.Error()))
	}
	return nil
}
