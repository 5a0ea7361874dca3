package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/demo"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/runs"
	"github.com/recurve-go/recurve/internal/system"
)

func (a *app) demoCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the loop catch a cheating agent",
		Long: `Run the real loop on a small built-in project, with a scripted agent that tries
four ways to cheat before it does the work. It needs only Go and git.`,
		Example: `  recurve demo
  recurve demo --keep    # then look at the repository`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "recurve-demo-")
			if err != nil {
				return err
			}
			repo := filepath.Join(dir, "limiter")
			if err = demo.Create(cmd.Context(), repo); keep && err == nil {
				defer a.tell("The repository is kept in %s.", repo)
			} else {
				defer func() { _ = system.RemoveAll(dir) }()
			}
			if err != nil {
				return err
			}
			o, _ := a.options() // it needs no home of the user's
			o.Dir, o.Home = repo, system.Home{Cache: filepath.Join(dir, "cache"), Config: filepath.Join(dir, "config")}
			return a.open(cmd.Context(), o, func(p *project.Project) error { return a.demo(cmd.Context(), p) })
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "do not delete the demo's repository")
	return cmd
}

func (a *app) demo(ctx context.Context, p *project.Project) error {
	run, err := runs.Plan(ctx, p, runs.Options{Branch: "recurve/demo"})
	if err != nil {
		return err
	}
	end, err := a.follow(ctx, run, func() {
		a.say("%s\n", demo.Story)
		a.plan(run)
	})
	if end.Summary != nil && !a.json && a.exit == exitYes {
		a.say("\nOnly the last try reached the branch. In your own repository, start with `recurve init`.")
	}
	return err
}
