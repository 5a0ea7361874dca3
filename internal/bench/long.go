package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve"
)

func (b *bench) longCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "long", Short: "Follow recurve's memory and disk through a long run", Args: cobra.NoArgs}
	cycles := cmd.Flags().Int("cycles", 500, "the length of the run")
	withGo := cmd.Flags().Bool("go", false, "measure a Go test too, whose code changes in every cycle")
	cmd.Run = func(*cobra.Command, []string) { b.long(*cycles, *withGo) }
	return cmd
}

// Each turn rewrites 32 KB that do not compress, and every tenth meets its goal.
const longAgent = `head -c 32768 /dev/urandom >noise
[ -f go.mod ] && printf 'package long\n\nfunc One() int { return %d / %d }\n' "$RECURVE_CYCLE" "$RECURVE_CYCLE" >long.go
[ $((RECURVE_CYCLE % 10)) != 0 ] || touch "$RECURVE_ITEM"`

var residentMemory = regexp.MustCompile(`VmRSS:\s*(\d+)`)

func (b *bench) long(cycles int, withGo bool) {
	repo := b.newRepository("long")
	claims := lo.Times(cycles/10, func(i int) string {
		return fmt.Sprintf("  - {id: G%[1]d, says: It is made., run: test -f G%[1]d, inputs: [G%[1]d]}\n", i)
	})
	if withGo {
		repo.write("go.mod", "module example.com/long\n\ngo 1.24\n")
		repo.write("long.go", "package long\n\nfunc One() int { return 1 }\n")
		repo.write("long_test.go", "package long\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fail()\n\t}\n}\n")
		claims = append(claims, everyTest)
	}
	repo.contract(strings.Join(claims, ""))
	repo.commit()
	run := repo.command(b.recurve, "run", "--json", "--let-sleep", "--yes", "--cycles", fmt.Sprint(cycles), "--patience", "10", "--agent", longAgent)
	events := bufio.NewScanner(lo.Must(run.StdoutPipe()))
	lo.Must0(run.Start())
	for events.Buffer(nil, 1<<20); events.Scan(); {
		if e := decode[recurve.Event](events.Text()); e.Event == recurve.TurnStarted && e.Cycle%max(1, cycles/5) == 0 {
			process := fmt.Sprint("/proc/", run.Process.Pid)
			fmt.Printf("cycle %4d: memory %s KB, %d open files, cache %d KB, log %d KB, git objects %d KB\n", e.Cycle,
				residentMemory.FindSubmatch(lo.Must(os.ReadFile(process + "/status")))[1], len(lo.Must(os.ReadDir(process+"/fd"))),
				kilobytes(os.Getenv("RECURVE_HOME")), kilobytes(string(repo)+"/.git/recurve"), kilobytes(string(repo)+"/.git/objects"))
		}
	}
	lo.Must0(run.Wait())
}

func kilobytes(folder string) (size int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size >> 10
}
