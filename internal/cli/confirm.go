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

func (a *app) confirmCommand() *cobra.Command {
	var fault string
	cmd := &cobra.Command{
		Use:   "confirm ID [--reject WORDS]",
		Short: "Say that a manual claim holds in the work tree, or does not",
		Long: `Give your word on a claim that has a manual check. It lasts while the claim and
its inputs are as the work tree has them now. For a run's branch, use "answer".`,
		Example: `  recurve confirm LOGO
  recurve confirm LOGO --reject 'It is blurred on a phone.'`,
		Args: func(_ *cobra.Command, args []string) error {
			return lo.Ternary(len(args) == 1, nil, errors.New("name one claim; `recurve matrix` shows which are MANUAL"))
		},
	}
	cmd.RunE = a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
		holds := !cmd.Flags().Changed("reject")
		err := owner.Confirm(ctx, p, sense.Word{Claim: args[0], Holds: holds, Reason: fault})
		return a.reply(err, "confirm", map[string]any{"id": args[0], "holds": holds}, "Your word is that %s %s, until its inputs change.", text.Line(args[0]), lo.Ternary(holds, "holds", "does not hold"))
	})
	cmd.Flags().StringVar(&fault, "reject", "", "say that it does not hold, in `WORDS` for the agent")
	return cmd
}
