package job_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

func expectWritten(t *testing.T, result job.Result, want ...string) {
	t.Helper()
	got := lo.Map(result.Written, func(w job.Written, _ int) string { return fmt.Sprint(w.Path, ": ", string(w.Content), w.Refused) })
	if !result.OK() || !slices.Equal(got, want) {
		t.Errorf("handed back %q, want %q\n%s", got, want, result.Output)
	}
}

func TestOnlyWhatAJobWroteIsHandedBack(t *testing.T) {
	eachRunner(t, func(t *testing.T, r job.Runner) {
		outside := t.TempDir()
		write(t, filepath.Join(outside, "c.xml"), "private")
		j := shell(t, `set -e; mkdir out/deep; printf new >out/deep/a.xml; printf same >out/again.xml; touch out/a.txt; rm -f out/gone.xml
			ln -s `+outside+`/c.xml out/link.xml; ln -s `+outside+` out/folder; ln -s `+outside+` linked; mkfifo out/pipe.xml`)
		for _, name := range []string{"old.xml", "again.xml", "gone.xml"} {
			write(t, filepath.Join(j.Tree.Dir, "out", name), "same")
		}
		j.Tree.Collect = []string{"out/**/*.xml", "linked/c.xml"}
		const refused = ": it is a link, or otherwise not a regular file"
		expectWritten(t, run(t, r, j), "out/again.xml: same", "out/deep/a.xml: new", "out/link.xml"+refused, "out/pipe.xml"+refused)
	})
}

func TestWritesToABorrowedFolderAreHandedBack(t *testing.T) {
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		j, lent := shell(t, "printf new >target/new.xml"), t.TempDir()
		write(t, filepath.Join(lent, "old.xml"), "old")
		write(t, filepath.Join(j.Tree.Dir, "target", "mount-point"), "")
		j.Tree.Borrow, j.Tree.Collect = map[string]string{"target": lent}, []string{"target/*.xml"}
		expectWritten(t, run(t, r, j), "target/new.xml: new")
	})
}
