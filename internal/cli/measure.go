package cli

import (
	"context"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// measuring makes cmd measure the work tree and hand the result to show.
func (a *app) measuring(cmd *cobra.Command, show func(*sense.Measurement)) *cobra.Command {
	fresh := cmd.Flags().Bool("fresh", false, "run every check again, reusing no result")
	traps := cmd.Flags().Bool("traps", false, "fire every trap; a claim that one does not turn RED is BROKEN")
	cmd.Args = noArgs
	cmd.RunE = a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
		m, err := p.Matrix(ctx, lo.Ternary(*fresh, sense.Fresh, sense.Incremental), *traps)
		if err == nil {
			show(m)
		}
		return err
	})
	return cmd
}

func (a *app) senseCommand() *cobra.Command {
	return a.measuring(&cobra.Command{
		Use:   "sense",
		Short: "Print the progress vector of the work tree",
		Long: `Measure the work tree as it is, and print how far it is from the goal. Only
checks whose inputs have changed are run again.`,
		Example: `  recurve sense
  recurve sense --json >> history.jsonl`,
	}, func(m *sense.Measurement) {
		if a.json {
			a.document("sense", m.Vector)
		} else {
			a.say("%s", m.Vector)
		}
	})
}

func (a *app) matrixCommand() *cobra.Command {
	var gate bool
	cmd := a.measuring(&cobra.Command{
		Use:   "matrix",
		Short: "List every claim with its status",
		Example: `  recurve matrix
  recurve matrix --gate    # for CI: open goals pass, regressions do not`,
	}, func(m *sense.Measurement) {
		v := m.Vector
		a.answer(!gate || len(project.Blocking(m)) == 0)
		if a.json {
			a.document("matrix", map[string]any{"claims": lo.Map(m.Results, describeClaim), "vector": v, "sandbox": m.Sandbox, "workers": lo.CoalesceMapOrEmpty(m.Workers), "work": m.Work})
			return
		}
		a.table("", lo.Map(m.Results, claimRow))
		if telling := lo.Filter(m.Unmet(), func(r *sense.Result, _ int) bool { return r.Output != "" }); len(telling) > 0 {
			a.say("\nWhat the checks said:")
			a.evidence(lo.UniqBy(telling, func(r *sense.Result) string { return r.Output }))
		}
		statuses := lo.Map(m.Results, func(r *sense.Result, _ int) sense.Status { return r.Status })
		a.say("\n%s: %s\n%s", text.Count(len(statuses), "claim"), tally(statuses, sense.Green, sense.Red, sense.Broken, sense.Manual, sense.Waiting, sense.Skipped, sense.Waived), v)
	})
	cmd.Flags().BoolVar(&gate, "gate", false, "exit 1 if anything is regressed, broken or divergent")
	return cmd
}

func describeClaim(r *sense.Result, _ int) any {
	check := r.Claim.Check()
	if r.Claim.Expands() && len(r.Tests) == 1 {
		check = "test: " + r.Tests[0].Check()
	}
	return struct {
		*sense.Result
		Kind     string `json:"kind"`
		Says     string `json:"says"`
		Check    string `json:"check"`
		Optional bool   `json:"optional,omitempty"`
	}{r, string(r.Claim.Kind), r.Claim.Says, check, r.Claim.Optional}
}
