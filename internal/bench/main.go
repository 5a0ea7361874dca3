// Command bench measures recurve from the outside, side by side with the
// alternatives. It works in a clone, so the repository at PATH is not touched.
//
//	go run ./internal/bench speed PATH    the ratios of docs/performance.md
//	go run ./internal/bench runner PATH   the same for pytest or any other runner
//	go run ./internal/bench scale         the loop's own work, and memory, on generated repositories
//	go run ./internal/bench commands      each command on a user's path, with 500 tests and with 5,000
//	go run ./internal/bench explore       batteries of falsifiers, small and ten times as large
//	go run ./internal/bench hooks         what the hooks add to a commit and to an edit
//	go run ./internal/bench long          memory and disk through a run of 500 cycles
//	go run ./internal/bench report        status and report on a long evidence log
//	go run ./internal/bench ui            the page and its API, with 500 claims and with 5,000
//	go run ./internal/bench mcp [PATH]    each MCP tool beside its command
//	go run ./internal/bench replay PATH   real commits as honest candidates
//	go run ./internal/bench admit [TSV]   the built-in rater's speed, or its score on labelled sentences
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/home"
	"github.com/recurve-go/recurve/internal/system"
)

func main() {
	work := lo.Must(os.MkdirTemp("", "recurve-bench-"))
	lo.Must0(os.Setenv("RECURVE_HOME", filepath.Join(work, "home")))
	lo.Must0(home.Use(filepath.Join(work, "user")))
	root := &cobra.Command{Use: "bench", SilenceUsage: true}
	b := &bench{work: work}
	root.PersistentFlags().StringVar(&b.recurve, "recurve", "", "the binary to measure (default: build this checkout)")
	root.PersistentPreRun = func(*cobra.Command, []string) {
		if b.recurve == "" {
			b.recurve = filepath.Join(work, "recurve")
			dir(".").must("go", "build", "-o", b.recurve, "github.com/recurve-go/recurve/cmd/recurve")
		}
	}
	root.AddCommand(b.speedCommand(), b.runnerCommand(), b.scaleCommand(), b.longCommand(), b.exploreCommand(), b.hooksCommand(), b.reportCommand(), b.uiCommand(), b.replayCommand(), b.admitCommand(), b.mcpCommand(), b.commandsCommand())
	var err error
	lo.TryCatchWithErrorValue(root.Execute, func(cause any) { err = fmt.Errorf("%v", cause) })
	if _ = system.RemoveAll(work); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A bench stops at the first thing that goes wrong, since a figure from a failed command would mislead.
type bench struct{ work, recurve string }

func (b *bench) clone(source string) dir {
	clone := filepath.Join(b.work, "repo", filepath.Base(lo.Must(filepath.Abs(source))))
	dir(".").must("git", "clone", "--quiet", source, clone)
	return dir(clone)
}
