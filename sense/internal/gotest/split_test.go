package gotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lab"
)

func TestADamagedSplitProgramIsBuiltAgain(t *testing.T) {
	t.Parallel()
	p := &Project{bench: &lab.Bench{}, toolchain: Toolchain{GOCACHE: t.TempDir()}}
	program := p.splitProgram()
	lo.Must0(os.Mkdir(filepath.Dir(program), 0o700))
	wrapper := append(lo.Must(p.withSplit(t.TempDir())), "go", "version")
	lo.Must0(exec.Command(wrapper[0], wrapper[1:]...).Run())
	for _, size := range []int64{100_000, 0} {
		lo.Must0(os.Truncate(program, size))
		lo.Must0(exec.Command(wrapper[0], wrapper[1:]...).Run())
		if output, err := exec.Command(program, "echo", "mended").Output(); string(output) != "mended\n" {
			t.Errorf("cut to %d bytes, it then gives %q: %v", size, output, err)
		}
	}
}
