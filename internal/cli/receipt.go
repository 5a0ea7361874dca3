package cli

import (
	"context"
	"encoding/json"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/receipt"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) receiptCommand() *cobra.Command {
	var options receipt.Options
	cmd := &cobra.Command{
		Use:   "receipt [RUN]",
		Short: "Print an in-toto statement of what a run proved, or verify one",
		Long: `Print the receipt of the last run, or of the one whose branch or number is RUN,
and keep it as the latest. It is signed with the key that you last gave to
"recurve pin" or "recurve approve --key", if there is one.`,
		Example: `  recurve receipt > receipt.json
  recurve receipt verify receipt.json --signer owner.pub`,
		Args:        func(_ *cobra.Command, args []string) error { return oneRun(args) },
		Annotations: readsOnly,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			options.Run = lo.FirstOrEmpty(args)
			issued, err := receipt.Issue(ctx, p, options)
			switch r := issued.Receipt; {
			case err != nil:
			case a.json:
				a.document("receipt", r, issued)
			default:
				a.say("%s", lo.Must(json.Marshal(r)))
				a.tell("It says %s (%s) of %s, and is %s.", word(issued.Result), r.Run().Verdict, r.About().Commit.Short(),
					lo.Ternary(issued.Key == "", "not signed; --key KEY signs it", "signed by "+issued.Key))
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&options.Key, "key", "", "sign with the SSH key in `FILE`")
	cmd.Flags().BoolVar(&options.Unsigned, "unsigned", false, "do not sign it")
	cmd.MarkFlagsMutuallyExclusive("key", "unsigned")
	cmd.AddCommand(a.receiptVerifyCommand())
	return cmd
}

func (a *app) receiptVerifyCommand() *cobra.Command {
	var signer string
	cmd := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check the latest receipt, or the one in a file",
		Long: `Check that a receipt is about a commit, tree and contract of this clone, and
that the owner's key or this clone's evidence log vouches for it. No check is run.

Exit codes: 0 it is verified, and says PASSED; 1 it is false, or says something
else; 2 nothing here vouches for it.`,
		Args: cobra.MaximumNArgs(1), PreRunE: a.checkFlags, Annotations: readsOnly,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			if len(args) == 1 && args[0] == "" {
				return project.Usagef("the file's name is empty; give one, or leave it out for the latest receipt")
			}
			v, err := receipt.Check(ctx, p, lo.FirstOrEmpty(args), signer)
			if err != nil {
				return err
			}
			if a.answer(v.Passed()); v.Unvouched() {
				a.exit = exitUnsure
			}
			if a.json {
				a.document("receipt-verify", v)
			} else {
				a.checkedReceipt(v)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&signer, "signer", "", "require that the public key in `FILE` has signed it (default: the pinned key)")
	return cmd
}

func (a *app) checkedReceipt(v receipt.Checked) {
	switch {
	case len(v.Problems) > 0:
		a.say("%s", bad("The receipt is not valid:"))
		a.notes(v.Problems)
	case v.Signer == receipt.Verified:
		a.say("%s", good("The receipt is verified, and so is its signer."))
	case v.Verified:
		a.say("%s Who made it is not verified.", good("The receipt matches this clone's evidence log."))
	default:
		a.say("%s Anyone could have made it; `recurve verify` measures the work itself.", warn("Nothing here vouches for the receipt."))
	}
	rows := [][]string{
		{"it says", text.Line(string(v.Result) + " (" + string(v.Verdict) + "), of the run on " + v.Branch)},
		{"commit", v.Commit.Short() + lo.Ternary(v.IsHead, ", which is HEAD", ", which is not HEAD")},
		{"sandbox", word(text.Line(v.Sandbox))},
		{"signature", map[receipt.Trust]string{
			receipt.Verified:   "by " + v.Key,
			receipt.UnknownKey: "by " + v.Key + ", an unknown key; --signer KEY.pub names the one that you trust",
			receipt.NotSigned:  "none",
			receipt.Forged:     "it does not fit",
		}[v.Signer]},
	}
	if v.DamagedLog != nil {
		rows = append(rows, []string{"log", text.Line(v.DamagedLog.Error())})
	}
	a.table("  ", rows)
}
