package system

import (
	"errors"
	"os"
	"os/exec"
	"time"
)

// Check refuses. Every repository is opened and every job is started behind it, so what follows is never reached.
func Check() error {
	return errors.New("on Windows, work in a repository needs WSL 2, for its POSIX shell and sandbox; run `wsl --install`, then install recurve's Linux build inside it")
}

func Detach(*exec.Cmd)                   {}
func KillGroup(*exec.Cmd) error          { return Check() }
func OpenPlain(string) (*os.File, error) { return nil, Check() }
func ProcessorTime() time.Duration       { return 0 }
func FailBackgroundReads()               {}
