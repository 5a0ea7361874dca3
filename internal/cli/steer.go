package cli

import (
	"context"
	"errors"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/owner"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

func (a *app) pauseCommand() *cobra.Command {
	var lift bool
	cmd := &cobra.Command{
		Use:   "pause",
		Short: "Have the run wait after this cycle",
		Long:  "Have the run that is working wait after this cycle. A pause costs none of its hours.",
		Example: `  recurve pause
  recurve pause --lift`,
		Args: noArgs,
		RunE: a.inProject(func(_ context.Context, p *project.Project, _ []string) error {
			branch, err := owner.Pause(p, lift)
			return a.steered("pause", branch, lo.Ternary(lift, "goes on.", "waits after this cycle, until `recurve pause --lift`."), err)
		}),
	}
	cmd.Flags().BoolVar(&lift, "lift", false, "let it go on")
	return cmd
}

func (a *app) stopCommand() *cobra.Command {
	var now bool
	cmd := &cobra.Command{
		Use:   "stop",
		Short: "Have the run halt after this cycle",
		Long:  `Have the run that is working halt. No work is lost, and "recurve run --resume" takes it up again.`,
		Example: `  recurve stop
  recurve stop --now`,
		Args: noArgs,
		RunE: a.inProject(func(_ context.Context, p *project.Project, _ []string) error {
			branch, err := owner.Stop(p, now)
			return a.steered("stop", branch, lo.Ternary(now, "saves the agent's work and halts.", "halts after this cycle."), err)
		}),
	}
	cmd.Flags().BoolVar(&now, "now", false, "end the agent's turn too, and save its work under a ref")
	return cmd
}

func (a *app) steered(kind, branch, effect string, err error) error {
	return a.reply(err, kind, map[string]string{"branch": branch}, "The run on %s %s", text.Line(branch), effect)
}

func (a *app) waiveCommand() *cobra.Command {
	var reason string
	var revoke, complete bool
	cmd := &cobra.Command{
		Use:   "waive [CLAIM --reason TEXT]",
		Short: "Say that a claim does not apply, or call a run complete",
		Long: `Mark a claim as not applicable. While it is unmet it is WAIVED and is no work,
until its check changes. --complete ends the last run over all that is unmet.
Either way a run ends in STOP-WAIVED, never in STOP-SUCCESS. With no CLAIM, list
the waivers.`,
		Example: `  recurve waive WIN-3 --reason 'Windows is no longer supported.'
  recurve waive WIN-3 --revoke
  recurve waive --complete --reason 'The rest can wait for the next release.'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || complete && len(args) > 0 || len(args) == 0 && !complete && (revoke || reason != "") {
				return errors.New("name one claim, or pass --complete")
			}
			return nil
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) (err error) {
			switch {
			case complete:
				return a.complete(ctx, p, reason)
			case revoke:
				err = owner.Unwaive(p, args[0])
			case len(args) == 1:
				err = owner.Waive(ctx, p, args[0], reason)
			}
			waivers, listErr := p.Waivers()
			if err = errors.Join(err, listErr); err == nil && a.json {
				a.document("waive", map[string]any{"waivers": append([]sense.Waiver{}, waivers...)})
			} else if err == nil {
				a.say("%s waived.", text.Count(len(waivers), "claim"))
				a.notes(lo.Map(waivers, func(w sense.Waiver, _ int) string { return w.Claim + ": " + w.Reason }))
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&reason, "reason", "r", "", "why; it is recorded")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "make the claim count again")
	cmd.Flags().BoolVar(&complete, "complete", false, "end the last run over whatever is unmet")
	cmd.MarkFlagsMutuallyExclusive("revoke", "complete")
	return cmd
}

func (a *app) complete(ctx context.Context, p *project.Project, reason string) error {
	branch, end, err := owner.Complete(ctx, p, reason)
	switch {
	case err != nil || end == nil:
		return a.steered("waive", branch, "ends in STOP-WAIVED after this cycle.", err)
	case a.json:
		a.document("waive", end, map[string]string{"branch": branch})
	default:
		a.say("The run on %s is over.", text.Line(branch))
		a.event(*end)
	}
	return nil
}
