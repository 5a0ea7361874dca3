package world

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockRun admits one run per repository. The lock dies with its process. The
// description tells a second run who holds it.
func (r *Repo) LockRun(description string) (unlock func() error, err error) {
	name := r.runLock()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	// [Repo.Running] holds the lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	got, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if !got {
		holder, _ := os.ReadFile(name)
		return nil, fmt.Errorf("another run is working in this repository (%s); wait for it, or end it with `recurve stop`", holder)
	}
	return lock.Unlock, os.WriteFile(name, fmt.Appendf(nil, "process %d, %s", os.Getpid(), description), 0o644)
}

// Running reports whether a run is working in the repository.
func (r *Repo) Running() bool {
	lock := flock.New(r.runLock(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	got, err := lock.TryRLock()
	return !got && err == nil
}

func (r *Repo) runLock() string { return filepath.Join(r.CommonDir, "recurve", "run.lock") }
