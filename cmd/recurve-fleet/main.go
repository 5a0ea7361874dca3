// Command recurve-fleet is recurve with its checks, traps, mutants and falsifiers spread over workers.
package main

import (
	"context"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/cli"
	"github.com/recurve-go/recurve/internal/fleet"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	var runner *fleet.Runner
	var opened sync.Once
	var err error
	// The page and MCP open a project for each request, and all share one runner.
	wrap := func(local job.Runner) (job.Runner, error) {
		opened.Do(func() {
			var site *fleet.Site
			if site, _, err = openSite(context.Background()); err == nil {
				runner, err = fleet.NewRunner(site, local)
			}
		})
		return runner, err
	}
	exit := cli.Edition{Name: "recurve-fleet", Commands: []*cobra.Command{workerCommand()}, Wrap: wrap}.Main(args)
	if runner != nil {
		runner.Close()
	}
	return exit
}

func openSite(ctx context.Context) (*fleet.Site, system.Home, error) {
	home, err := system.FindHome()
	if err != nil {
		return nil, home, err
	}
	site, err := fleet.Open(ctx, home.Cache, home.Config)
	return site, home, err
}
