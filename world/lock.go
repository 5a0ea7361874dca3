package world

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockRun admits one run per repository. The lock dies with its process. The
// description tells a second run who holds it.
func (r *Repo) LockRun(description string) (unlock func() error, err error) {
	name := filepath.Join(r.CommonDir, "recurve", "run.lock")
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	got, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !got {
		holder, _ := os.ReadFile(name)
		return nil, fmt.Errorf("another run is working in this repository (%s); wait for it, or stop it", holder)
	}
	return lock.Unlock, os.WriteFile(name, fmt.Appendf(nil, "process %d, %s", os.Getpid(), description), 0o644)
}
