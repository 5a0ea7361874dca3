package main

import (
	"fmt"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

// Each falsifier kills its decoy at once, and then survives a short search.
var falsifiers = []struct {
	name  string
	small int
	files func(i int) map[string]string
}{
	{"scripts", 20, func(int) map[string]string {
		return map[string]string{"run.sh": `[ -n "$RECURVE_FALSIFY_TARGET" ]`, "decoy/case": ""}
	}},
	{"fuzz targets", 1, func(i int) map[string]string {
		return map[string]string{
			"test": ". FuzzSame", "tries": "1000",
			"decoy.patch": fmt.Sprintf("--- a/p.go\n+++ b/p.go\n@@ -1,2 +1,2 @@\n package p\n-func Same(n int) int { return n }\n+func Same(n int) int { return n + %d }\n", i+1),
			"p_test.go":   fmt.Sprintf("package p\nimport \"testing\"\nfunc FuzzSame(f *testing.F) { f.Add(%d); f.Fuzz(func(t *testing.T, n int) { if Same(n) != n { t.Fail() } }) }\n", i),
		}
	}},
}

func (b *bench) exploreCommand() *cobra.Command {
	return &cobra.Command{Use: "explore", Short: "Time small batteries of falsifiers, and some ten times as large", Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
		for kind, f := range falsifiers {
			for _, size := range []int{f.small, 10 * f.small} {
				repo := b.newRepository(fmt.Sprint("explore-", kind, "-", size))
				repo.write("go.mod", "module example.com/p\n\ngo 1.24\n")
				repo.write("p.go", "package p\nfunc Same(n int) int { return n }\n")
				repo.contract("  - {id: C, says: It holds., run: 'false'}\n")
				for i := range size {
					for name, content := range f.files(i) {
						repo.write(fmt.Sprintf(".recurve/claims/bench/probes/C.falsifiers/f%d/%s", i, name), content)
					}
				}
				repo.commit()
				repo.must(b.recurve, "sense")
				took := medianOf(3, func() time.Duration {
					ran := repo.must(b.recurve, "explore", "--json")
					lo.Must0(decode[struct{ Conjectures []struct{ Count int } }](ran.stdout).Conjectures[0].Count == size, "some did not survive")
					return ran.took
				})
				fmt.Printf("%3d %-13s %.2fs\n", size, f.name+":", took.Seconds())
			}
		}
	}}
}
