package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

func (b *bench) runnerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "runner PATH", Short: "Time sense against a test runner's own coverage run", Args: cobra.ExactArgs(1)}
	setup := cmd.Flags().String("setup", "true", "a command that installs what the project needs, into ignored folders")
	coverage := cmd.Flags().String("coverage", "", "the command that runs all tests with coverage")
	rounds := cmd.Flags().Int("rounds", 3, "how many times to run each; the median counts")
	lo.Must0(cmd.MarkFlagRequired("coverage"))
	cmd.Run = func(_ *cobra.Command, args []string) {
		repo := b.clone(args[0])
		repo.must("sh", "-c", *setup)
		theirs := func() time.Duration { return repo.run("sh", "-c", *coverage).took }
		theirs() // it gets warm caches, as recurve does from init
		found := decode[struct {
			Runner           string
			Guards, Deferred int
			Goals            []string
		}](repo.must(b.recurve, "init", "--yes", "--json").stdout)
		fmt.Printf("%s: %s, %d guards, %d failing, %d functions uncovered, %d cores\n",
			args[0], found.Runner, found.Guards, len(found.Goals), found.Deferred, runtime.GOMAXPROCS(0))
		var own, fresh []time.Duration
		for range *rounds { // in turn, so that a busy moment costs both
			own, fresh = append(own, theirs()), append(fresh, repo.must(b.recurve, "sense", "--fresh").took)
		}
		unchanged := medianOf(9, func() time.Duration { return repo.must(b.recurve, "sense").took })
		ratio("sense --fresh", median(fresh), median(own), fmt.Sprintf("%.2f times as long", median(fresh).Seconds()/median(own).Seconds()))
		ratio("sense, nothing changed", unchanged, median(own), "")
	}
	return cmd
}
