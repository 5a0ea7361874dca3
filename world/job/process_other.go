//go:build !linux

package job

import "syscall"

// These need Linux.

func dieWithParent(*syscall.SysProcAttr) {}
func fenceThread() bool                  { return false }
func replacesFolder(string) bool         { return false }
