package cli

import (
	"context"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

func (a *app) frontierCommand() *cobra.Command {
	var all, gate bool
	var points, covered, deferred []string
	cmd := &cobra.Command{
		Use:   "frontier",
		Short: "Rank the functions that no passing claim runs",
		Long: `Trace the passing claims, and list the functions that none of them runs, the
riskiest first. With no contract, every Go test counts as a claim.`,
		Example: `  recurve frontier
  recurve frontier --all --json
  recurve frontier --point parse:5 --point print --covered print`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(points)+len(covered)+len(deferred) > 0 {
				ranked, err := project.RankByHand(points, covered, deferred)
				if err == nil {
					a.frontier(lo.Ternary(all, ranked, frontier.Open(ranked)), frontier.States(ranked), gate)
				}
				return err
			}
			return a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
				m, err := a.senseAnyRepository(ctx, p)
				if err != nil {
					return err
				}
				ranked, err := p.Points(ctx, m, all)
				if err == nil {
					a.frontier(ranked, frontier.States(m.Surface()), gate)
				}
				return err
			})(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "list covered and deferred points too")
	flags.BoolVar(&gate, "gate", false, "exit 1 unless the frontier is empty")
	flags.StringArrayVar(&points, "point", nil, "rank `ID[:WEIGHT]` instead of the repository; repeatable")
	flags.StringArrayVar(&covered, "covered", nil, "mark the --point `ID` as covered")
	flags.StringArrayVar(&deferred, "deferred", nil, "mark the --point `ID` as deferred")
	return cmd
}

// senseAnyRepository measures with or without a contract, and says which claims then count for nothing.
func (a *app) senseAnyRepository(ctx context.Context, p *project.Project, only ...string) (*sense.Measurement, error) {
	m, err := p.SenseCode(ctx, only...)
	if err != nil {
		return nil, err
	}
	failing := lo.FilterMap(m.Results, func(r *sense.Result, _ int) (string, bool) {
		return r.ID + " (" + r.Reason + ")", r.Status == sense.Red || r.Status == sense.Broken
	})
	if len(failing) > 0 {
		a.tell("%s only passing claims count, and these do not pass: %s", warn("note:"), text.List(failing, 3))
	}
	return m, nil
}

// frontier shows some points, and counts the states of all.
func (a *app) frontier(shown []frontier.Point, states []frontier.State, gate bool) {
	open := frontier.Open(shown)
	a.answer(!gate || len(open) == 0)
	if a.json {
		a.document("frontier", map[string]any{"points": append([]frontier.Point{}, shown...), "counts": lo.CountValues(states)})
		return
	}
	a.points(shown)
	a.say("%s%s", lo.Ternary(len(open) == 0, "The frontier is empty. ", ""), strings.TrimSuffix(text.Count(len(states), "point")+": "+
		tally(states, frontier.Uncovered, frontier.Unmeasurable, frontier.Deferred, frontier.Covered, frontier.Pinned), ": "))
}

func (a *app) deferCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "defer POINT... --reason TEXT",
		Short: "Leave functions uncovered on purpose",
		Long: `Take functions off the frontier, with a reason. A POINT is an id from
"recurve frontier", or a file, folder or glob from the repository's root. It
may also be the id of a mutant that "recurve drill" should let survive. A
deferral lapses when the function's body changes.`,
		Example: `  recurve defer 'cmd/app/main.go#main' --reason 'It only calls run.'
  recurve defer internal/legacy --reason 'It goes away in March.'`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || strings.TrimSpace(reason) == "" {
				return project.Usagef("name at least one point, and say why with --reason")
			}
			return nil
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, names []string) error {
			points, err := amend.Defer(ctx, p, names, text.Line(reason))
			if err != nil {
				return err
			}
			ids := lo.Map(points, func(p frontier.Point, _ int) string { return p.ID })
			if a.json {
				a.document("defer", map[string]any{"deferred": ids})
			} else {
				a.say("Deferred %s in %s.\nThat weakens the contract: review and commit it with `recurve approve`.", text.List(ids, 5), claims.DeferredFile)
			}
			return nil
		}),
	}
	cmd.Flags().StringVarP(&reason, "reason", "r", "", "why the points stay uncovered")
	return cmd
}
