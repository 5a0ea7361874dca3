package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/admission"
)

func (b *bench) admitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "admit [TSV...]",
		Short: "Time the built-in rater, or score it on files of `checkable|vague<TAB>sentence`",
		Run: func(_ *cobra.Command, files []string) {
			for _, file := range files {
				b.score(file)
			}
			if len(files) == 0 {
				b.timeAdmit()
			}
		},
	}
}

func (b *bench) admit(goal string) (admission.Report, time.Duration) {
	dir(b.work).write("goal.md", goal)
	o := dir(b.work).must(b.recurve, "admit", "--json", "goal.md")
	return decode[admission.Report](o.stdout), o.took
}

func (b *bench) timeAdmit() {
	sentences := []string{
		"When job %d fails, the worker retries it twice and then moves it to the dead-letter queue.",
		"Page %d should be fast and pleasant to use.",
		"Report %d loads quickly, within 300 ms at the 99th percentile.",
	}
	for _, layout := range [][3]string{{"list", "", "- %s\n"}, {"prose", "", "%s\n"}, {"table", "| Requirement |\n|-|\n", "| %s |\n"}} {
		for _, n := range []int{1000, 10_000} {
			goal := layout[1] + strings.Join(lo.Times(n, func(i int) string {
				return fmt.Sprintf(layout[2], fmt.Sprintf(sentences[i%len(sentences)], i))
			}), "")
			took := medianOf(3, func() time.Duration {
				report, took := b.admit(goal)
				lo.Must0(len(report.Assertions) == n, "%d of %d assertions were found", len(report.Assertions), n)
				return took
			})
			fmt.Printf("%-6s %6d assertions  %.3fs\n", layout[0], n, took.Seconds())
		}
	}
}

// score rates each sentence as a goal of its own, and lists those that it gets wrong.
func (b *bench) score(file string) {
	all, wrong := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(lo.Must(os.ReadFile(file)))) {
		label, sentence, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if label == "" || label[0] == '#' {
			continue
		}
		lo.Must0(label == "checkable" || label == "vague", "%s: the label %q is neither checkable nor vague", file, label)
		report, _ := b.admit("- " + sentence + "\n")
		if all[label]++; (report.Verdict == admission.Admitted) != (label == "checkable") {
			wrong[label]++
			fmt.Printf("%s\t%s\t%s\n", label, sentence, lo.FirstOrEmpty(report.Worklist()).Reason)
		}
	}
	share := func(part, whole int) string {
		return fmt.Sprintf("%d of %d (%.1f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
	}
	total := lo.Sum(lo.Values(all))
	fmt.Printf("%s: right %s; vague admitted %s; checkable refused %s\n", file,
		share(total-lo.Sum(lo.Values(wrong)), total), share(wrong["vague"], all["vague"]), share(wrong["checkable"], all["checkable"]))
}
