package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

func (a *app) addCommand() *cobra.Command {
	var claim claims.Claim
	var suite, check string
	cmd := &cobra.Command{
		Use:   "add ID SENTENCE (--test 'PKG NAME' | --run COMMAND | --probe FILE | --check YAML)",
		Short: "Add one claim to the contract, and measure it",
		Long: `Append a claim to a suite's claims.yaml, keeping its comments and layout. Nothing
is written unless the contract is valid with it. A probe or a trap from outside
.recurve/ is copied into the suite's folder, where a probe then runs.`,
		Example: `  recurve add LIM-1 'The 101st request gets 429.' --test './limiter TestOverLimit'
  recurve add vet 'go vet finds nothing.' --kind guard --run 'go vet ./...'
  recurve add docs 'The README says how to install.' --check 'file: {path: README.md, has: Install}'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || len(lo.Compact([]string{claim.Test, claim.Run, claim.Probe, check})) == 0 {
				return errors.New("give an id, one sentence in quotes, and one of --test, --run, --probe and --check")
			}
			return claim.SetKeys("--check", check)
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			claim.ID, claim.Says = args[0], args[1]
			added, err := amend.Add(ctx, p, suite, claim, a.dir)
			if err != nil {
				return err
			}
			if !a.json {
				a.say("Added %s to %s.", added.ID, text.List(append([]string{added.Suite}, added.Files...), 2))
			}
			results, err := p.Measure(ctx, added.ID)
			if err != nil {
				return fmt.Errorf("%s is added, but could not be measured: %w", added.ID, err)
			}
			if a.json {
				a.document("add", added, map[string]any{"claims": lo.Map(results, describeClaim), "next": amend.NextStep(results)})
			} else {
				a.added(results)
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&claim.Test, "test", "", "check it with the Go test `'PKG NAME'`, from the repository's root")
	flags.StringVar(&claim.Run, "run", "", "check it with a shell `COMMAND`")
	flags.StringVar(&claim.Probe, "probe", "", "check it with the bash script in `FILE`")
	flags.StringVar(&check, "check", "", "give it another kind of check, in `YAML` as in claims.yaml")
	flags.StringVar((*string)(&claim.Kind), "kind", "", "its `KIND`: goal (default), guard or never")
	flags.StringVar(&suite, "suite", "", "add it to the suite `NAME` (default: the only one, or "+project.FirstSuite+")")
	flags.StringArrayVar(&claim.Traps, "trap", nil, "a patch in `FILE`, such as a git diff, that must turn it RED; repeatable")
	flags.StringSliceVar(&claim.Needs, "needs", nil, "the `IDS` of claims that must be GREEN first")
	flags.StringSliceVar(&claim.Asserts, "asserts", nil, "the `IDS` of the goal's assertions that it checks")
	flags.BoolVar(&claim.Optional, "optional", false, "measure it, but make it no work for a run")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions([]string{"goal", "guard", "never"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) added(results []*sense.Result) {
	passing, shown := lo.FilterReject(results, func(r *sense.Result, _ int) bool { return len(results) > 1 && r.Status == sense.Green })
	if a.evidence(shown); len(passing) > 0 {
		a.say("  %s  %s", word(sense.Green), text.Count(len(passing), "guard"))
	}
	a.say("\nNext: %s.", amend.NextStep(results))
}

func (a *app) schemaCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "schema (claims | settings | --write)",
		Short: "Print the JSON Schema of a contract file, for editors",
		Long: `Print the JSON Schema of claims.yaml or of recurve.yaml. init and add keep both
in ` + editor.Dir + `, where a comment in each file leads editors. Git ignores that
folder, so use --write in a new clone, or after an upgrade. It changes no contract.`,
		Example: `  recurve schema claims
  recurve schema --write`,
		ValidArgsFunction: cobra.FixedCompletions([]string{string(editor.Suite), string(editor.Settings)}, cobra.ShellCompDirectiveNoFileComp),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != lo.Ternary(write, 0, 1) || !write && !slices.Contains(editor.Schemas, editor.Schema(args[0])) {
				return errors.New("name one of claims and settings, or pass --write")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if write {
				return a.inProject(a.writeSchemas)(cmd, args)
			}
			_, err := os.Stdout.Write(editor.Schema(args[0]).JSON())
			return err
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "write both to "+editor.Dir)
	return cmd
}

func (a *app) writeSchemas(_ context.Context, p *project.Project, _ []string) error {
	files := lo.Map(editor.Schemas, func(s editor.Schema, _ int) string { return s.File() })
	err := amend.WriteSchemas(p)
	return a.reply(err, "schema", map[string]any{"files": files}, "Wrote %s.", text.List(files, len(files)))
}
