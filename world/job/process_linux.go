package job

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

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
