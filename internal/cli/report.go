package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/account"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/text"
)

// readsOnly marks a command that starts no check and no agent, and so has no need of a sandbox.
var readsOnly = map[string]string{"reads": "only"}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the last run, the claims, and what waits for you",
		Long: `Show whether a run is under way, paused or died, what waits for you, and each
claim's status in the work tree. No check is run: a claim whose inputs have
changed since it was measured is STALE.`,
		Args: noArgs, Annotations: readsOnly,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			status, err := account.Status(ctx, p)
			if !a.json {
				a.outline(status.Outline())
			} else if err == nil {
				a.document("status", status)
			}
			a.doubt(status.Alerts)
			return err
		}),
	}
}

func (a *app) reportCommand() *cobra.Command {
	var markdown, html bool
	cmd := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Say what a run proved, what it dropped, and how to merge it",
		Long: `Give the account of the last run, or of the one whose branch or number is RUN.
No check is run.

Exit codes: 0 whatever the verdict; 2 if the evidence log is not to be relied on.`,
		Example: `  recurve report
  recurve report rate-limit --markdown | gh pr create --body-file -
  recurve report --html > report.html`,
		Args: func(_ *cobra.Command, args []string) error {
			if markdown && a.json {
				return errors.New("pass --markdown or --json, not both")
			} else if html && (markdown || a.json) {
				return errors.New("--html goes with neither --markdown nor --json")
			}
			return oneRun(args)
		},
		Annotations: readsOnly,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			if html {
				return a.reportPage(ctx, p, lo.FirstOrEmpty(args))
			}
			r, err := account.Report(ctx, p, lo.FirstOrEmpty(args))
			switch {
			case err != nil:
			case a.json:
				a.document("report", r)
			case markdown:
				a.say("%s", strings.TrimSpace(r.Outline().Markdown()))
			default:
				a.outline(r.Outline())
			}
			a.doubt(r.Alerts)
			return err
		}),
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown")
	cmd.Flags().BoolVar(&html, "html", false, "print the page of \"recurve ui\" as one file, with no actions")
	return cmd
}

func oneRun(args []string) error {
	if len(args) > 1 || len(args) == 1 && args[0] == "" {
		return errors.New("name one run, by its branch or its number, or none for the last")
	}
	return nil
}

func (a *app) doubt(alerts report.Alerts) {
	if _, distrust := alerts.Distrust(); distrust {
		a.exit = exitUnsure
	}
}

func (s *screen) outline(outline report.Outline) {
	for i, section := range outline {
		s.say("%s%s", lo.Ternary(i > 0, "\n", ""), strong(section.Title))
		width := lo.Max(lo.Map(section.Entries, func(e report.Entry, _ int) int { return ansi.StringWidth(e.Label) }))
		for _, e := range section.Entries {
			label := lo.Ternary(e.Label == "", "", word(e.Label)+strings.Repeat(" ", width+2-ansi.StringWidth(e.Label)))
			s.say("  %s%s", label, strings.TrimSpace(e.Text+" "+e.Command))
			indent := 4 + ansi.StringWidth(label)
			for _, detail := range e.Details {
				s.say("%s%s", strings.Repeat(" ", indent), faint(detail))
			}
			if e.Output != "" {
				s.say("%s", text.Indent(e.Output, indent+2))
			}
		}
	}
}
