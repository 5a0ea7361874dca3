package cli

import (
	"context"
	"os"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/ci"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/sense"
)

func (a *app) nextCommand() *cobra.Command {
	var owner string
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Hand an agent in your own checkout one item, and pin the base",
		Long: `Print the brief of the item that a run would take next. From now until the work
is done, verify judges against the commit at which it started, so committing
an edit to a test hides nothing.`,
		Example: `  recurve next | my-agent; recurve verify
  recurve next --owner ana`,
		Args: noArgs,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			next, err := verify.Next(ctx, p, owner)
			if err != nil {
				return err
			}
			if a.exit = lo.Ternary(next.NeedsOwner(), exitUnsure, exitYes); a.json {
				a.document("next", next)
			} else {
				a.say("%s", strings.TrimSpace(next.Brief))
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&owner, "owner", "", "pick among the claims whose owner is `NAME`")
	return cmd
}

func (a *app) verifyCommand() *cobra.Command {
	var options verify.Options
	var report string
	var files ci.Files
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Say whether the work is done, and what to fix next",
		Long: `Judge the work tree as a run judges its last commit: no result is reused, and
the checks must be as the base has them. The base is the one that next has
pinned, or else HEAD. --base names another, which then also gives the contract.`,
		Example: `  recurve verify
  recurve verify --base origin/main --junit junit.xml --sarif recurve.sarif --summary summary.md
  echo '{"done": true, "commit": "1a2b3c4", "tests": ["all"]}' | recurve verify --report -`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			var v verify.Verification
			err := a.inProject(func(ctx context.Context, p *project.Project, _ []string) (err error) {
				if err := files.Void(); err != nil {
					return err
				}
				if options.Report, err = a.agentReport(ctx, report); err == nil {
					v, err = verify.Work(ctx, p, options)
				}
				return err
			})(cmd, args)
			if err = lo.CoalesceOrEmpty(err, files.Write(ci.Outcome{Verification: v, Err: err})); err != nil {
				return err
			}
			if a.answer(v.Passed()); a.json {
				a.document("verify", v)
			} else {
				a.verification(v)
				a.statements(v.Report)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Signer, "signer", "", "require that the public key in `FILE` has signed the contract")
	flags.StringArrayVar(&options.Exempt, "exempt", nil, "let `FILE` break the boundary and the scan, as an exemption did; repeatable")
	flags.StringVar(&options.Base, "base", "", "compare with the commit at which HEAD left `REV`")
	flags.StringVar(&options.Owner, "owner", "", "answer for the lane of `NAME` alone")
	flags.StringVar(&report, "report", "", "check each statement of the agent's own report in `FILE`, or - for stdin")
	flags.StringVar(&files.JUnit, "junit", "", "write a JUnit report to `FILE`")
	flags.StringVar(&files.SARIF, "sarif", "", "write a SARIF log to `FILE`")
	flags.StringVar(&files.Summary, "summary", "", "write a summary in Markdown to `FILE`")
	return cmd
}

func (a *app) agentReport(ctx context.Context, name string) (*verify.AgentReport, error) {
	switch name {
	case "":
		return nil, nil
	case "-":
		return unlessCancelled(ctx, func() (*verify.AgentReport, error) { return verify.ReadAgentReport("stdin", a.in) })
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, project.Usagef("%w", err)
	}
	defer file.Close()
	return verify.ReadAgentReport(name, file)
}

func (a *app) verification(v verify.Verification) {
	headline, more := v.Headline()
	headline = strings.ToUpper(headline[:1]) + headline[1:] + "."
	if !v.Settled() {
		a.say("%s %s\n\nFix next:", bad(headline), v.Against())
		a.toFix(v)
		return
	}
	a.say("%s %s %s", lo.Ternary(v.Done && v.Vector.Waived > 0, warn, good)(headline), more, v.Against())
}

func (a *app) toFix(v verify.Verification) {
	for _, crossing := range v.Crossings {
		a.say("  %s", text.Line(crossing.String()))
	}
	if len(v.Crossings) > 0 {
		a.say("\n%s", verify.Undo)
		return
	}
	a.evidence(v.Unmet)
	const mostPoints = 10
	a.points(lo.Slice(v.Frontier, 0, mostPoints))
	for _, offer := range lo.Reject(v.Offers, func(o sense.Offer, _ int) bool { return o.Kept }) {
		a.say("  the new test %s counts for nothing: %s", text.Line(offer.Test), lo.Ellipsis(text.Line(offer.Why), 200))
	}
	a.say("\nStart at %s.\n%s", lo.FirstOrEmpty(v.Fixes).Place(), v.Vector)
}

func (a *app) statements(report []verify.Statement) {
	if len(report) > 0 {
		a.say("\nThe report says:")
	}
	a.table("  ", lo.Map(report, func(s verify.Statement, _ int) []string {
		return []string{lo.Ternary(s.Supported, good("supported"), bad("unsupported")), text.Line(s.Says), text.Line(s.Evidence)}
	}))
}
