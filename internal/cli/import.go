package cli

import (
	"context"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/importer"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) importCommand() *cobra.Command {
	var dry bool
	cmd := &cobra.Command{
		Use:   "import [FILE]",
		Short: "Convert the Python recurve's suites, or a proofline.json",
		Long: `Add the claims of a recurve.toml's suites, or of a proofline.json's tasks, to the
contract, and list what could not be carried over. FILE is named from the
repository's root. Probes, traps and falsifiers stay where they are, and nothing is run.`,
		Example: `  recurve import
  recurve import tools/recurve.toml --dry-run`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml", "json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			done, err := amend.Import(ctx, p, lo.FirstOrEmpty(args), dry)
			if err == nil && a.json {
				a.document("import", done, map[string]any{"written": !dry})
			} else if err == nil {
				a.imported(done, dry)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&dry, "dry-run", false, "show the result, and write nothing")
	return cmd
}

func (a *app) imported(done amend.Imported, dry bool) {
	a.say("%s %s: %s and %s from %s.", lo.Ternary(dry, "Would write", "Wrote"), text.List(done.Files, 4),
		text.Count(done.Goals, "goal"), text.Count(done.Guards, "guard"), text.Line(done.Source))
	if len(done.Folders) > 0 {
		a.say("All of %s becomes part of the contract, which no agent may change.", text.List(done.Folders, 8))
	}
	if len(done.Protect) > 0 {
		a.say("No agent may change %s.", text.List(done.Protect, 8))
	}
	if len(done.Left) > 0 {
		a.say("\nNot carried over, or not whole (--json names every entry):")
		a.notes(lo.Map(done.Left, func(l importer.Left, _ int) string { return l.String() }))
	}
	if !dry {
		a.say("\nNext: `recurve matrix` to see that each check can run here, then `recurve approve`.")
	}
}
