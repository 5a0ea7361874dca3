// Package orphan kills the descendants of jobs that would outlive them, or recurve. It needs Linux.
package orphan

import (
	"crypto/rand"
	"os/exec"
	"runtime"

	"github.com/recurve-go/recurve/internal/system"
)

// Process marks the jobs of this process, so that they can be found if it is killed.
var Process = "RECURVE_PROCESS_" + rand.Text()

// KillOf kills what is left of the jobs that have another process's mark.
func KillOf(process string) {
	if process != "" && process != Process {
		KillMarked(process + "=")
	}
}

// A line of input dismisses it. The end of input means that its parent is dead.
const guardScript = `read -r _ && exit
for _ in 1 2 3 4 5 6 7 8; do
	found=$(grep -lsF "$0=" /proc/[0-9]*/environ)
	[ "$found" ] || exit
	for file in $found; do pid=${file#/proc/}; kill -9 "${pid%/*}"; done
done`

// Guard has the jobs of this process killed if it dies before dismiss is called. A job's first process always
// dies with its parent, but without a sandbox its descendants do not.
func Guard() (dismiss func()) {
	cmd := exec.Command("/bin/sh", "-c", guardScript, Process)
	cmd.Dir = "/"
	system.Detach(cmd)
	life, err := cmd.StdinPipe()
	if err != nil || runtime.GOOS != "linux" || cmd.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = life.Write([]byte("\n"))
		_ = cmd.Wait()
	}
}
