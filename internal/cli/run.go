package cli

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/notify"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/runs"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) runCommand() *cobra.Command {
	var options runs.Options
	var target string
	var yes, dry, sleep bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Let an agent work until the controller says stop",
		Long: `Work from HEAD, on a new branch that only ever holds certified commits. Your
work tree, index and HEAD are not touched.

The agent is a preset (claude, codex, gemini, opencode or aider, with :MODEL to
choose a model) or any shell command. It runs in a disposable checkout, reads its
prompt from stdin, and edits files.

Ctrl-C halts the run after this cycle, and a second at once. --resume takes up a
run that halted or was killed, with what is left of its budgets.

Exit codes: 0 STOP-SUCCESS; 1 STOP-REVERT; 2 a halt, or STOP-WAIVED.`,
		Example: `  recurve run --agent claude
  recurve run --agent 'my-agent --yes'
  recurve run --dry-run
  recurve run --branch rate-limit --cycles 10
  recurve run --resume --dollars 40`,
		Args: func(cmd *cobra.Command, args []string) error {
			if changed := cmd.Flags().Changed; changed("cycles") && options.Cycles < 1 || changed("patience") && options.Patience < 1 {
				return project.Usagef("--cycles and --patience must be 1 or more")
			}
			for name, value := range map[string]float64{"hours": options.Hours, "dollars": options.Dollars, "tokens": float64(options.Tokens)} {
				if cmd.Flags().Changed(name) && !(value > 0 && value < 1e15) {
					return project.Usagef("--%s must be a number above 0", name)
				}
			}
			return noArgs(cmd, args)
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			options.Notify = notify.Target(lo.CoalesceOrEmpty(target, a.notify))
			options.KeepAwake = !sleep
			run, err := runs.Plan(ctx, p, options)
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
	flags.Float64Var(&options.Hours, "hours", 0, "halt after `N` hours (default limits.hours)")
	flags.Float64Var(&options.Dollars, "dollars", 0, "halt once agents have spent `N` dollars (default limits.dollars)")
	flags.Int64Var(&options.Tokens, "tokens", 0, "halt once agents have used `N` tokens (default limits.tokens)")
	flags.IntVar(&options.Patience, "patience", 0, "give an item up after `N` stalls (default limits.patience)")
	flags.BoolVarP(&yes, "yes", "y", false, "approve a first contract; never a changed one")
	flags.BoolVar(&dry, "dry-run", false, "show the boundary and the first prompt, and start no agent")
	flags.BoolVar(&options.Resume, "resume", false, "go on with the last run, or the last on --branch")
	flags.StringVar(&target, "notify", "", "a shell command or a webhook's URL, as `TARGET` of questions, alerts and the end (default $"+notify.Variable+")")
	flags.BoolVar(&sleep, "let-sleep", false, "do not keep the machine awake")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "resume")
	return cmd
}

func (a *app) plan(run *runs.Run) {
	l := run.Limits
	rows := [][]string{{"branch", text.Line(run.Branch) + ", from " + run.Base.Short()}}
	if past := run.Resumed; past != nil {
		rows = append(rows, []string{"so far", text.Count(past.Cycles, "cycle") + ", " + text.Count(past.Commits, "commit") + ", " + report.Spent(past.Spent)})
	}
	rows = append(rows, teamRows(run.Team)...)
	for _, exemption := range run.Exemptions {
		rows = append(rows, []string{"exempt", text.Line(exemption.String())})
	}
	for _, w := range run.Waivers {
		rows = append(rows, []string{"waived", text.Line(w.Claim + ": " + w.Reason)})
	}
	if run.Notifies != "" {
		rows = append(rows, []string{"notify", "a " + run.Notifies})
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

func (a *app) preview(ctx context.Context, run *runs.Run, yes bool) error {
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
	for _, faulty := range preview.Faulty {
		a.tell("\n%s %s: %s", warn("A run would halt at once:"), text.Line(faulty.ID), text.Line(faulty.Reason))
	}
	if err := run.Ready(yes); err != nil {
		a.tell("\n%s %s", warn("A run would not start:"), text.Line(err.Error()))
	}
	return nil
}
