package cli

import (
	"context"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) traceCommand() *cobra.Command {
	var gate bool
	cmd := &cobra.Command{
		Use:   "trace",
		Short: "Show which claims check each assertion of a goal",
		Long: `For each suite that has a goal.md, list its assertions with the claims that assert
them, the assertions that no required claim asserts, and the claims that assert
an id that the goal lacks. approve, run and verify refuse the last two.`,
		Example: `  recurve trace
  recurve trace --gate --json`,
		Args: noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			contract, err := p.Contract(ctx)
			if err != nil {
				return err
			}
			traces, err := goals.Traces(contract)
			if err != nil {
				return err
			}
			complete := goals.RequireTraced(contract) == nil
			if a.answer(complete || !gate); a.json {
				a.document("trace", map[string]any{"complete": complete, "suites": traces})
				return nil
			}
			if len(traces) == 0 {
				a.say("No suite has a goal. One belongs in %s.", claims.GoalFile("<suite>"))
			}
			for i, t := range traces {
				a.say("%s%s", lo.Ternary(i > 0, "\n", ""), strong(text.Line(claims.GoalFile(t.Suite))))
				a.trace(t)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&gate, "gate", false, "exit 1 if an assertion has no claim, or an id is unknown")
	return cmd
}

func (a *app) trace(t goals.Trace) {
	a.byLine(lo.Map(t.Assertions, func(traced goals.Traced, _ int) lo.Entry[int, []string] {
		by := lo.Ternary(len(traced.Claims) == 0, bad("no claim"), good(text.Line(strings.Join(traced.Claims, ", "))))
		if len(traced.Optional) > 0 {
			by += faint(" (optional: " + text.Line(strings.Join(traced.Optional, ", ")) + ")")
		}
		return lo.Entry[int, []string]{Key: traced.Line, Value: []string{by, text.Line(traced.ID), text.Line(traced.String())}}
	}), t.Asides)
	for _, u := range t.Unknown {
		a.say("  %s claim %s asserts %s", bad("unknown id:"), text.Line(u.Claim), text.Line(u.ID))
	}
	a.say("Required claims assert %d of %s.", len(t.Claimed()), text.Count(len(t.Assertions), "assertion"))
}
