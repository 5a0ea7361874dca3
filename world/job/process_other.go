//go:build !linux

package job

import "syscall"

// Only Linux lets a parent follow processes that leave its group.

func dieWithParent(*syscall.SysProcAttr) {}
func killAndWait(int)                    {}
func killMarked(string)                  {}
