package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/evidence"
)

func (b *bench) reportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "report", Short: "Time status and report on a long evidence log", Args: cobra.NoArgs}
	events := cmd.Flags().Int("events", 100_000, "the length of the log")
	cmd.Run = func(*cobra.Command, []string) {
		repo := b.newRepository("log")
		log := evidence.Open(filepath.Join(string(repo), ".git"))
		head, cycles, tail := b.sampleRun(repo, log)
		run := slices.Concat(head, cycles, tail)
		b.timeReports(repo, log, "many runs", slices.Repeat(run, *events/len(run)+1))
		b.timeReports(repo, log, "one run", slices.Concat(head, repeatCycles(head, cycles, *events/len(cycles)+1), tail))
	}
	return cmd
}

// sampleRun makes a real run in a Go module, whose agent boasts every turn and meets a goal every other turn.
// It returns the records before, of and after the cycles.
func (b *bench) sampleRun(repo dir, log evidence.Log) (head, cycles, tail []evidence.Entry) {
	const goals = 10
	repo.write("go.mod", "module example.com/log\n\ngo 1.24\n")
	repo.write("log_test.go", "package log\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n")
	repo.contract(everyTest + strings.Join(lo.Times(goals, func(i int) string {
		return fmt.Sprintf("  - {id: G%[1]d, says: It is made., run: ls G%[1]d}\n", i)
	}), ""))
	repo.commit()
	repo.must(b.recurve, "run", "--yes", "--agent", `[ $((RECURVE_CYCLE % 2)) = 0 ] && touch $RECURVE_ITEM || echo $RECURVE_CYCLE >notes; echo 'Done: all tests pass.'`)
	records := lo.Must(log.Read()).Records[1:]
	entries := lo.Map(records, func(r evidence.Record, _ int) evidence.Entry {
		var fields map[string]json.RawMessage
		lo.Must0(r.Decode(&fields))
		return evidence.Entry{Event: r.Event, Fields: lo.OmitByKeys(fields, []string{"seq", "run", "time", "hash"})}
	})
	first, last := records.Last(recurve.BaseMeasured)+1, records.Last(recurve.RunEnded)
	return entries[:first], entries[first:last], entries[last:]
}

// repeatCycles starts the controller's history again each time, as a waiver does, so that the whole run replays.
func repeatCycles(head, cycles []evidence.Entry, times int) []evidence.Entry {
	return slices.Repeat(append([]evidence.Entry{lo.LastOrEmpty(head)}, cycles...), times)
}

func (b *bench) timeReports(repo dir, log evidence.Log, shape string, entries []evidence.Entry) {
	lo.Must0(os.RemoveAll(filepath.Dir(log.Path())))
	end := lo.Must(log.Append(0, entries...))
	for _, args := range []string{"status", "report", "report --json"} {
		argv := append([]string{b.recurve}, strings.Fields(args)...)
		took := medianOf(11, func() time.Duration { return repo.must(argv...).took })
		fmt.Printf("%-9s %d events, %d MB: %-13s %4d ms\n", shape, end.Seq, end.Size>>20, args, took.Milliseconds())
	}
}
