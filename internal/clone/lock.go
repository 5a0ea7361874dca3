package clone

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/recurve-go/recurve/world"
)

// LockRun admits one run per repository. The lock dies with its process. The
// description tells a second run who holds it.
func LockRun(r *world.Repo, description string) (unlock func() error, err error) {
	name := runLock(r)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	// [Running] holds the lock for an instant.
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
func Running(r *world.Repo) bool {
	lock := flock.New(runLock(r), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	got, err := lock.TryRLock()
	return !got && err == nil
}

func runLock(r *world.Repo) string { return filepath.Join(r.CommonDir, "recurve", "run.lock") }
