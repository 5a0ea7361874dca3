//go:build unix

package system

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// Check says why checks and agents cannot run on this system, or returns nil.
func Check() error { return nil }

// Detach gives a command a session of its own, with no terminal to read or to be signalled from.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillGroup kills a detached command that has started, and the rest of its process group.
func KillGroup(cmd *exec.Cmd) error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

// OpenPlain opens a file for reading. It follows no link, and does not wait for a pipe's writer.
func OpenPlain(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}

// ProcessorTime is how much this process has used, or 0 if that is not known.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// FailBackgroundReads makes a read of the terminal from a shell's background fail, where it would stop the process.
func FailBackgroundReads() { signal.Ignore(syscall.SIGTTIN) }
