package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

func (b *bench) scaleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "scale", Short: "Measure the loop's own work and recurve's memory on generated repositories", Args: cobra.NoArgs}
	files := cmd.Flags().Int("files", 50_000, "the size of the repository for the loop; 0 skips it")
	tests := cmd.Flags().Int("tests", 5_000, "the size of the suite, with four points to a test; 0 skips it")
	cmd.Run = func(*cobra.Command, []string) {
		if *files > 0 {
			b.cycles(*files)
		}
		if *tests > 0 {
			b.suite(*tests / 10)
			b.suite(*tests)
		}
	}
	return cmd
}

func (b *bench) newRepository(name string) dir {
	dir(b.work).must("git", "init", "--quiet", name)
	return dir(filepath.Join(b.work, name))
}

// cycles times whole cycles whose agent and check do next to nothing, and which each end in a commit.
func (b *bench) cycles(files int) {
	const goals = 12
	repo := b.newRepository("files")
	for i := range files {
		repo.write(fmt.Sprintf("d%d/d%d/f%d.txt", i/2500, i/50, i), fmt.Sprintln(i))
	}
	repo.contract(strings.Join(lo.Times(goals, func(i int) string {
		return fmt.Sprintf("  - {id: G%[1]d, says: It is made., run: test -f d0/made%[1]d, inputs: [d0/made%[1]d]}\n", i+1)
	}), ""))
	repo.commit()
	run := repo.command(b.recurve, "run", "--json", "--let-sleep", "--yes", "--agent", `echo made > "d0/made$RECURVE_CYCLE"`)
	events := bufio.NewScanner(lo.Must(run.StdoutPipe()))
	lo.Must0(run.Start())
	var took []time.Duration
	for last := time.Now(); events.Scan(); {
		if decode[struct{ Event string }](events.Text()).Event == "turn.ended" {
			took, last = append(took, time.Since(last)), time.Now()
		}
	}
	lo.Must0(run.Wait())
	status := medianOf(9, func() time.Duration { return repo.must("git", "status").took })
	fmt.Printf("a cycle, %d files: %.3fs; git status %.3fs; %.1f times as long\n", files, median(took).Seconds(), status.Seconds(), median(took).Seconds()/status.Seconds())
}

const perPackage, common = 100, 100

// generate makes packages of 100 tests. Each test runs four points of its own and 100 that all share.
func (b *bench) generate(tests int) dir {
	repo := b.newRepository(fmt.Sprint("tests", tests))
	repo.write("go.mod", "module example.com/scale\n\ngo 1.24\n")
	chain := func(name string, n int, last string) string {
		return strings.Join(lo.Times(n, func(i int) string {
			next := lo.Ternary(i == n-1, last, fmt.Sprintf("%s%d(n)", name, i+1))
			return fmt.Sprintf("\nfunc %s%d(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn 1 + %s\n}\n", name, i, next)
		}), "")
	}
	repo.write("common/common.go", "package common\n"+chain("Step", common, "n"))
	for p := range tests / perPackage {
		code, checks := "package p\n\nimport \"example.com/scale/common\"\n", "package p\n\nimport \"testing\"\n"
		for t := range perPackage {
			code += chain(fmt.Sprint("f", t, "x"), 4, "common.Step0(n)")
			checks += fmt.Sprintf("\nfunc Test%[1]d(t *testing.T) {\n\tif f%[1]dx0(0) != %[2]d {\n\t\tt.Fail()\n\t}\n}\n", t, common+4)
		}
		repo.write(fmt.Sprintf("p%d/p.go", p), code)
		repo.write(fmt.Sprintf("p%d/p_test.go", p), checks)
	}
	return repo
}

func (b *bench) suite(tests int) {
	repo := b.generate(tests)
	repo.contract(everyTest)
	repo.commit()
	repo.must(b.recurve, "matrix", "--gate")
	for _, args := range []string{"sense --fresh", "sense", "frontier --all --json"} {
		took, peak := b.watch(repo, strings.Fields(args))
		fmt.Printf("%5d tests, %5d points: %-22s %7.2fs %4d MB\n", tests, 4*tests+common, args, took.Seconds(), peak>>10)
	}
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// watch samples recurve's own peak memory in kB, since its resource usage would count the compiler's too.
func (b *bench) watch(repo dir, args []string) (_ time.Duration, peak int) {
	cmd, start := repo.command(append([]string{b.recurve}, args...)...), time.Now()
	lo.Must0(cmd.Start())
	done := lo.Async(cmd.Wait)
	for {
		select {
		case err := <-done:
			lo.Must0(err)
			return time.Since(start), peak
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if match := peakMemory.FindSubmatch(status); match != nil {
				peak = lo.Must(strconv.Atoi(string(match[1])))
			}
		}
	}
}
