package cli

import (
	"context"
	"errors"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) proposeCommand() *cobra.Command {
	var s amend.Suggestion
	var drop bool
	cmd := &cobra.Command{
		Use:   "propose ID SENTENCE (--test 'PKG NAME' | --run COMMAND)",
		Short: "Suggest a claim to the owner, without changing the contract",
		Long: `Keep a claim for the owner to read. It is not run, and counts for nothing.
status shows the command that adds it to the contract.`,
		Example: `  recurve propose LIM-3 'A limit of 0 refuses every request.' --test './limiter TestZero'
  recurve propose --drop LIM-3`,
		Args: func(_ *cobra.Command, args []string) error {
			return lo.Ternary(len(args) == lo.Ternary(drop, 1, 2), nil, errors.New("give an id and one sentence in quotes, or --drop and an id"))
		},
		Annotations: readsOnly,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) (err error) {
			if s.ID, s.Says = args[0], lo.NthOrEmpty(args, 1); drop {
				err = amend.DropSuggestion(p, s.ID)
			} else {
				err = amend.Suggest(ctx, p, s)
			}
			return a.reply(err, "propose", map[string]any{"id": s.ID, "dropped": drop}, "%s %s", text.Line(s.ID), lo.Ternary(drop, "is dropped.", "waits for the owner, who sees it in `recurve status`. The contract is unchanged."))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&s.Test, "test", "", "check it with this `TEST`, as in claims.yaml")
	flags.StringVar(&s.Run, "run", "", "check it with a shell `COMMAND`")
	flags.StringVar(&s.Kind, "kind", "", "its `KIND`: goal (default), guard or never")
	flags.BoolVar(&drop, "drop", false, "forget the proposal")
	return cmd
}
