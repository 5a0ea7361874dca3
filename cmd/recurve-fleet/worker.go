package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/fleet"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/world/job"
)

func workerCommand() *cobra.Command {
	o := fleet.WorkerOptions{Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))}
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run the fleet's jobs on this machine",
		Long: `Run the fleet's jobs, in the sandbox, until interrupted. A worker takes only jobs
that match its platform and the go, python3 and node on its PATH.

It needs the same Temporal settings, RECURVE_FLEET_STORE and key as the commands.`,
		Example: "  recurve-fleet worker --slots 8",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().IntVar(&o.Slots, "slots", runtime.GOMAXPROCS(0), "run `N` jobs at once")
	cmd.Flags().StringVar(&o.Name, "name", "", "what evidence calls this worker (default HOST:PID)")
	gibibytes := cmd.Flags().Uint16("cache", 10, "keep up to `GiB` of trees and binaries")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if off, _ := cmd.Flags().GetBool("no-sandbox"); off {
			return project.Usagef("a worker always uses the sandbox; leave out --no-sandbox")
		} else if o.Slots < 1 || o.Slots > 1024 {
			return project.Usagef("--slots must be from 1 to 1024")
		}
		sandbox, err := job.NewSandbox(cmd.Context())
		if err != nil {
			return err
		}
		site, home, err := openSite(cmd.Context())
		if err != nil {
			return err
		}
		if host, _ := os.Hostname(); o.Name == "" {
			o.Name = fmt.Sprint(host, ":", os.Getpid())
		}
		o.Cache, o.CacheSize = filepath.Join(home.Cache, "fleet"), int64(*gibibytes)<<30
		o.Ready = func(identity string) {
			fmt.Fprintf(os.Stderr, "%s works for %s at %s\n", identity, site.Name, site.Temporal.HostPort)
		}
		return fleet.Work(cmd.Context(), site, sandbox, o)
	}
	return cmd
}
