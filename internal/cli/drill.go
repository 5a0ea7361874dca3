package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) drillCommand() *cobra.Command {
	var gate bool
	var only []string
	cmd := &cobra.Command{
		Use:   "drill [PKG...]",
		Short: "Sabotage the code, and list what no claim notices",
		Long: `Make many small wrong versions of the code, and run against each the passing
claims that reach it. One that survives is a behaviour that nothing checks;
if no check could tell it from the real code, give its id to "recurve defer".
Your files are never changed. With no contract, every test counts as a claim.`,
		Example: `  recurve drill
  recurve drill ./limiter ./internal/...
  recurve drill ./limiter --claim unit    # leave the slow claims out`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			packages, err := p.Packages(ctx, a.dir, args)
			if err != nil {
				return err
			}
			m, err := a.senseAnyRepository(ctx, p, only...)
			if err != nil {
				return err
			}
			mutants, err := lo.Ternary(gate, m.DrillPatiently, m.Drill)(ctx, packages)
			if err != nil {
				return err
			}
			a.answer(!gate || project.Withstands(m, mutants))
			a.mutants(mutants, gate)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&gate, "gate", false, "exit 1 if a mutant survives, is not reached or could not be judged, or if a claim is BROKEN")
	cmd.Flags().StringSliceVar(&only, "claim", nil, "run only the claim `ID`; repeatable")
	return cmd
}

// mutants lists those that no claim reaches only for a gate, which fails on them. They can be thousands.
func (a *app) mutants(mutants []frontier.Mutant, gate bool) {
	fates := lo.Map(mutants, func(m frontier.Mutant, _ int) frontier.Fate { return m.Status })
	if a.json {
		a.document("drill", map[string]any{"mutants": mutants, "counts": lo.CountValues(fates)})
		return
	}
	for _, m := range mutants {
		if !slices.Contains([]frontier.Fate{frontier.Survived, frontier.Hung, frontier.Unsure}, m.Status) && (!gate || m.Status != frontier.Unreached) {
			continue
		}
		_, function, _ := strings.Cut(m.Point, "#")
		a.say("%s %s:%d in %s: %s", word(m.Status), text.Line(m.File), m.Line, text.Line(function), m.Change)
		for line := range strings.Lines(text.Clean(m.Diff)) {
			a.say("    %s", lo.Ternary(line[0] == '-', bad, good)(text.Line(line)))
		}
		a.say("    %s", faint(text.Line(m.ID)))
	}
	pinned, of := project.Pinned(mutants)
	a.say("%s", strings.TrimSuffix(text.Count(len(mutants), "mutant")+": "+
		tally(fates, frontier.Killed, frontier.Survived, frontier.Excused, frontier.Hung, frontier.Unsure, frontier.Unreached, frontier.Invalid), ": "))
	a.say("%d of %s pinned", pinned, text.Count(of, "function"))
}
