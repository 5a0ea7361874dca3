package job

import "runtime"

// FencesAbstractSockets reports whether this kernel can.
func FencesAbstractSockets() bool {
	can := make(chan bool)
	go func() {
		runtime.LockOSThread()
		can <- fenceThread()
	}()
	return <-can
}

// Staged returns a copy that works as it must with a bubblewrap older than 0.11.
func (s Sandbox) Staged() *Sandbox {
	s.overlays = false
	return &s
}

// Confine returns the job as it would run on macOS.
func Confine(home string, j Job, tmp string) Job { return seatbelt{home}.confine(j, tmp) }
