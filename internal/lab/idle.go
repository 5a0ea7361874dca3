package lab

import (
	"runtime"
	"sync"
	"time"

	"github.com/recurve-go/recurve/internal/system"
)

// Idle reports whether the machine has time for a timing. It lets a short burst of other work pass.
func (l *Lab) Idle() bool {
	const tries, enough = 10, 0.75
	spare := l.Spare
	if spare == nil {
		spare = spin
	}
	for range tries {
		if spare() >= enough {
			return true
		}
	}
	return false
}

// spin asks for all the cores for a moment, and returns the share that it got.
// Unlike the load average, this forgets recurve's own finished jobs, and knows a container's quota.
func spin() float64 {
	const moment = 100 * time.Millisecond
	cores, start, before := runtime.GOMAXPROCS(0), time.Now(), system.ProcessorTime()
	var spinners sync.WaitGroup
	for range cores {
		spinners.Go(func() {
			for time.Since(start) < moment {
				continue
			}
		})
	}
	spinners.Wait()
	return (system.ProcessorTime() - before).Seconds() / (time.Since(start).Seconds() * float64(cores))
}
