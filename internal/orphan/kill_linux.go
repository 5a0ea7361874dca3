package orphan

import (
	"bytes"
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Kill returns when the process is dead. The first process of a PID
// namespace dies last, so waiting for it waits for them all.
func Kill(pid int) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return // already gone
	}
	defer unix.Close(fd)
	_ = unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0)
	const patience = 10_000 // ms; only a process stuck in the kernel takes longer
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, patience); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

// KillMarked kills every process whose environment holds mark, also those that left the job's session.
func KillMarked(mark string) {
	for found := true; found; {
		found = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte(mark)) {
				Kill(pid)
				found = true
			}
		}
	}
}
