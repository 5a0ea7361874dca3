package job

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// killAndWait returns when the process is dead. The first process of a PID
// namespace dies last, so waiting for it waits for them all.
func killAndWait(pid int) {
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

// killMarked kills every process whose environment holds mark, also those that left the job's session.
func killMarked(mark string) {
	for found := true; found; {
		found = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte(mark)) {
				killAndWait(pid)
				found = true
			}
		}
	}
}

// fenceThread keeps processes that this thread starts from the abstract sockets
// outside them, such as a desktop's, which come with the network. It needs Linux 6.12, and reports whether it could.
func fenceThread() bool {
	attr := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return false
	}
	defer unix.Close(int(fd))
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0)
	return errno == 0
}

// replacesFolder reports whether a folder of an overlay's writes was removed and made again.
func replacesFolder(name string) bool {
	_, err := unix.Lgetxattr(name, "user.overlay.opaque", nil)
	return err == nil
}
