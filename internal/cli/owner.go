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

func (a *app) exemptCommand() *cobra.Command {
	var grant sense.Exemption
	var revoke bool
	cmd := &cobra.Command{
		Use:   "exempt [FILE --reason TEXT]",
		Short: "Let one commit break a rule in one file",
		Long: `Let the next certified commit that needs it change a protected FILE, or keep a
finding of the scan in it. The commit records the exemption and uses it up.
A secret is let through only by --rule secret. With no FILE, list those granted.`,
		Example: `  recurve exempt api/testdata/help.golden --reason 'The help text gains a flag.'
  recurve exempt ci.go --rule test-detection --reason 'It prints annotations in CI.'
  recurve exempt --revoke`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || (len(args) == 1) != (grant.Reason != "") || len(args) == 1 && revoke {
				return errors.New("name one file and give --reason, or neither")
			}
			return nil
		},
		RunE: a.inProject(func(_ context.Context, p *project.Project, args []string) (err error) {
			if revoke {
				err = owner.RevokeAll(p)
			} else if len(args) == 1 {
				grant.Path = args[0]
				err = owner.Exempt(p, grant)
			}
			granted, listErr := p.Exemptions()
			if err = errors.Join(err, listErr); err == nil {
				a.exemptions(granted)
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&grant.Reason, "reason", "r", "", "why the rule may be broken")
	cmd.Flags().StringVar(&grant.Rule, "rule", "", "exempt from this `RULE` alone")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take back all that are granted")
	return cmd
}

func (a *app) exemptions(granted []sense.Exemption) {
	if a.json {
		a.document("exempt", map[string]any{"exemptions": append([]sense.Exemption{}, granted...)})
		return
	}
	a.say("%s granted, and not yet used.", text.Count(len(granted), "exemption"))
	a.notes(lo.Map(granted, func(e sense.Exemption, _ int) string { return e.String() }))
}

func (a *app) pinCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "pin KEY.pub",
		Short: "Refuse any contract that this SSH key has not signed",
		Example: `  recurve pin ~/.ssh/id_ed25519.pub
  recurve approve --key ~/.ssh/id_ed25519`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != lo.Ternary(remove, 0, 1) || len(args) == 1 && args[0] == "" {
				return errors.New("name one public key, or pass --remove")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions([]string{"pub"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: a.inProject(func(_ context.Context, p *project.Project, args []string) error {
			fingerprint, err := owner.PinKey(p, lo.FirstOrEmpty(args))
			switch {
			case err != nil:
			case a.json:
				a.document("pin", map[string]string{"key": fingerprint})
			case remove:
				a.say("No key is pinned.")
			default:
				a.say("Pinned %s. Sign the contract with `recurve approve --key KEY`.", fingerprint)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "require no signature")
	return cmd
}

func (a *app) digestCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "digest",
		Short:   "Print the line that a signature of the contract signs",
		Example: `  recurve digest | ssh-keygen -Y verify -n recurve -f allowed_signers -I owner -s .recurve/contract.sig`,
		Args:    noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			digest, err := p.Digest(ctx)
			return a.reply(err, "digest", map[string]string{"digest": digest}, "%s", digest)
		}),
	}
}
