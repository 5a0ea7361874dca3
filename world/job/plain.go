package job

import (
	"context"
	"crypto/rand"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/recurve-go/recurve/internal/orphan"
)

// Plain runs jobs with no sandbox.
type Plain struct{}

// Isolates implements [Runner].
func (Plain) Isolates() bool { return false }

// Name implements [Runner].
func (Plain) Name() string { return NoSandbox }

// Run implements [Runner].
func (Plain) Run(ctx context.Context, j Job) (Result, error) {
	return runInPlace(ctx, j, func(j Job) (launch, error) { return plainLaunch(j), nil })
}

func plainLaunch(j Job) launch {
	// The shell finds the program on the job's PATH, and turns a failure to start into 126 or 127.
	cmd := exec.Command("/bin/sh", append([]string{"-c", `exec "$@"`, "sh"}, j.Command...)...)
	cmd.Dir = filepath.Join(j.Tree.Dir, j.Dir)
	mark := "RECURVE_JOB_" + rand.Text() + "=1"
	cmd.Env = append(slices.Clip(j.Env), "PWD="+cmd.Dir, mark, orphan.Process+"=1")
	return launch{cmd: cmd, reap: func() { orphan.KillMarked(mark) }}
}
