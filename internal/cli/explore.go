package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) exploreCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Try to falsify each conjecture, and rank the survivors",
		Long: `Run every claim's falsifiers. Each must first kill its decoy, and only then is
set on the conjecture. A survival is a lead, never a proof: nothing here changes
the gate or the vector. ` + "`recurve conjecture`" + ` starts a new one.`,
		Example: `  recurve explore
  recurve explore --strict    # for CI`,
		Args: noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			report, err := p.Explore(ctx)
			if err != nil {
				return err
			}
			if a.answer(!strict || report.Sound()); a.json {
				a.document("explore", report, map[string]any{"sound": report.Sound(), "sandbox": p.Sandbox()})
			} else {
				a.explored(report)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 if a battery is broken, belongs to no claim, or kills a GREEN claim")
	return cmd
}

func (a *app) explored(report explore.Report) {
	for _, c := range report.Conjectures {
		a.say("%s  %s  %s", word(c.Standing), strong(text.Line(c.ID)), text.Line(c.Says))
		switch {
		case c.Contradicted:
			a.say("  %s", bad("Its check passes, yet a falsifier kills it: one of the two is wrong."))
		case len(c.Attempts) == 0:
			a.say("  %s holds no falsifier; `recurve conjecture %s` adds one", text.Line(c.Battery), text.Line(c.ID))
		case c.Standing == explore.Surviving:
			kinds := lo.Map(slices.Sorted(maps.Keys(c.ByKind)), func(kind string, _ int) string { return fmt.Sprint(c.ByKind[kind], " ", kind) })
			a.say("  strength %d, from %s", c.Strength, text.Line(strings.Join(kinds, ", ")))
		}
		for _, attempt := range c.Attempts {
			a.attempt(attempt)
		}
		a.say("")
	}
	for _, stray := range report.Strays {
		a.say("%s %s belongs to no claim; name it after a claim's probe.", warn("Not run:"), text.Line(stray))
	}
	if standings := lo.Map(report.Conjectures, func(c explore.Conjecture, _ int) explore.Standing { return c.Standing }); len(standings) > 0 {
		a.say("%s: %s", text.Count(len(standings), "conjecture"), tally(standings, explore.Standings...))
	} else {
		a.say("No claim has falsifiers. Start with `recurve conjecture ID 'what you think is true'`.")
	}
}

func (a *app) attempt(attempt explore.Attempt) {
	const mostOutput = 1500
	trial, note := attempt.Real, attempt.Real.Reason
	if trial.Outcome == "" {
		trial, note = attempt.Decoy, "not calibrated: "+lo.Ternary(attempt.Decoy.Outcome == explore.Survived, "it did not kill its decoy, with ", "")+attempt.Decoy.Reason
	}
	a.say("  %s  %s (%s): %s", word(attempt.Outcome()), text.Line(attempt.Name), text.Line(attempt.Kind), text.Line(note))
	if attempt.Outcome() != explore.Survived && trial.Output != "" {
		a.say("%s", text.Indent(text.Shorten(trial.Output, mostOutput), 6))
	}
}

func (a *app) conjectureCommand() *cobra.Command {
	var sketch amend.Sketch
	cmd := &cobra.Command{
		Use:   "conjecture ID [SENTENCE]",
		Short: "Scaffold a conjecture, or one more falsifier for a claim",
		Long: `Write an optional claim, a probe that says it is not proven, and the outline of
a falsifier: a script or, with --target, a Go fuzz target or rapid test. It is
BROKEN until you fill it in. With no sentence, add a falsifier to the claim ID.`,
		Example: `  recurve conjecture ROUNDTRIP 'Decode undoes Encode.' --target './codec FuzzRoundTrip'
  recurve conjecture PRIMES 'n*n + n + 41 is always prime.'
  recurve conjecture PRIMES`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 || len(args) == 1 && sketch.Suite != "" {
				return errors.New("give an id and, for a new claim, one sentence in quotes")
			}
			return nil
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			sketch.ID, sketch.Says = args[0], lo.NthOrEmpty(args, 1)
			added, err := amend.Conjecture(ctx, p, sketch)
			if err == nil && a.json {
				a.document("conjecture", added)
			} else if err == nil {
				a.say("%s is in %s. Wrote:\n%s", added.ID, text.Line(added.Suite), text.Indent(strings.Join(added.Files, "\n"), 2))
				a.say("\nNext: fill in the falsifier and its decoy, then run `recurve explore`.")
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&sketch.Target, "target", "", "falsify with the Go fuzz target or rapid test `'PKG NAME'`, which need not exist yet")
	cmd.Flags().StringVar(&sketch.Suite, "suite", "", "put a new claim in the suite `NAME` (default: "+amend.ConjectureSuite+")")
	return cmd
}
