package cli

import (
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/doctor"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what this machine lacks, and how to get it",
		Long: `Look at the platform, git, recurve's folders, the sandbox, Go and bash. In a
repository, also look for the test runners and the agents that its contract
names, and start none of them. Exit 1 if something is missing.`,
		Example: `  recurve doctor
  recurve doctor --json`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := doctor.Examine(cmd.Context(), a.dir, a.noSandbox)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if a.answer(report.Ready); a.json {
				a.document("doctor", report)
			} else {
				a.diagnosis(report)
			}
			return nil
		},
	}
}

func (a *app) diagnosis(report doctor.Report) {
	styles := map[doctor.Status]func(...string) string{doctor.OK: good, doctor.Note: warn, doctor.Missing: bad}
	var rows [][]string
	for _, f := range report.Findings {
		if rows = append(rows, []string{styles[f.Status](string(f.Status)), f.Name, text.Line(f.Found)}); f.Fix != "" {
			rows = append(rows, []string{"", "", text.Line(f.Fix)})
		}
	}
	a.say("recurve %s\n", system.Build())
	if a.table("  ", rows); report.Ready {
		a.say("\nNothing is missing.")
	}
}
