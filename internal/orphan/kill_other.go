//go:build !linux

package orphan

// Kill needs Linux.
func Kill(int) {}

// KillMarked needs Linux.
func KillMarked(string) {}
