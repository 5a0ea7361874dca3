package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/history"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/internal/verify"
)

// A decider is the `decide` command with its flags.
type decider struct {
	*app
	given  func(flag string) bool
	vector controller.Vector
	history.Keeper
}

func (a *app) decideCommand() *cobra.Command {
	d := &decider{app: a}
	cmd := &cobra.Command{
		Use:   "decide [-]",
		Short: "Print the controller's verdict, for a loop of your own",
		Long: `Print CONTINUE, PIVOT, STOP-REVERT or STOP-SUCCESS; or STOP-WAIVED, where only a
waiver leaves nothing to do.

Bare, it measures the work tree and keeps the history itself. With "-" it reads
a history from stdin, one "recurve sense --json" a line. The count flags give
one vector by hand; a count that is left out is 0.`,
		Example: `  recurve decide --reset
  while [ "$(recurve decide)" = CONTINUE ]; do my-agent; done

  recurve decide - < history.jsonl
  recurve decide --open 2 --uncovered 5 --history history.jsonl`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 && !slices.Equal(args, []string{"-"}) {
				return project.Usagef("the only argument is -; to read a file, write `recurve decide - < %s`", lo.LastOrEmpty(args))
			}
			return nil
		},
		RunE: d.run,
	}
	flags := cmd.Flags()
	d.given = flags.Changed
	flags.IntVar(&d.vector.Open, "open", 0, "claims still to be met")
	flags.IntVar(&d.vector.Regressed, "regressed", 0, "claims that no longer hold")
	flags.IntVar(&d.vector.Broken, "broken", 0, "claims that could not be measured")
	flags.IntVar(&d.vector.Uncovered, "uncovered", 0, "the size of the frontier")
	flags.BoolVar(&d.vector.Divergent, "divergent", false, "a counterexample was accepted")
	flags.IntVar(&d.vector.Alternatives, "alternatives", 0, "other items to pivot to")
	flags.IntVar(&d.Limits.Patience, "patience", controller.DefaultLimits.Patience, "stalls that end the work on an item")
	flags.IntVar(&d.Limits.Pivots, "pivots", controller.DefaultLimits.Pivots, "pivots allowed between two bests")
	flags.StringVar(&d.File, "history", "", "keep the history in `FILE`")
	flags.BoolVar(&d.Reset, "reset", false, "forget the history, and measure nothing")
	return cmd
}

func (d *decider) run(cmd *cobra.Command, args []string) error {
	if err := history.Check(d.vector); err != nil {
		return project.Usagef("%w", err)
	}
	if d.Limits.Patience < 1 || d.Limits.Pivots < 0 {
		return project.Usagef("--patience must be 1 or more, and --pivots 0 or more")
	}
	if d.File != "" && !filepath.IsAbs(d.File) {
		d.File = filepath.Join(d.dir, d.File)
	}
	byHand := slices.ContainsFunc([]string{"open", "regressed", "broken", "uncovered", "divergent"}, d.given)
	switch {
	case len(args) > 0 && (byHand || d.given("alternatives")):
		return project.Usagef("give either - or counts, not both")
	case len(args) > 0:
		vectors, err := history.Read("stdin", os.Stdin)
		if err != nil {
			return err
		}
		return d.show(d.Decide(vectors...))
	case byHand:
		return d.show(d.Decide(d.vector))
	case d.Reset && d.File != "":
		return d.show(d.Decide())
	}
	return d.inProject(d.senseAndDecide)(cmd, args)
}

func (d *decider) senseAndDecide(ctx context.Context, p *project.Project, _ []string) error {
	decision, crossings, err := verify.Decide(ctx, p, verify.Deciding{
		Keeper: d.Keeper, OwnPatience: d.given("patience"), OwnPivots: d.given("pivots"), Alternatives: d.vector.Alternatives,
	})
	for _, crossing := range crossings {
		d.tell("%s %s", warn("not done:"), text.Line(crossing.String()))
	}
	return d.show(decision, err)
}

func (d *decider) show(decision controller.Decision, err error) error {
	return d.reply(err, "decide", decision, "%s", decision.Verdict)
}
