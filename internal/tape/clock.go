package tape

import (
	"slices"
	"sync"
	"time"

	"github.com/recurve-go/recurve/world/job"
)

// A clock is the time of a tape that is being replayed.
type clock struct {
	mu     sync.Mutex
	now    time.Time
	alarms []*alarm
}

func (c *clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *clock) AfterFunc(d time.Duration, f func()) job.Timer {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := &alarm{c, c.now.Add(d), f}
	c.alarms = append(c.alarms, a)
	return a
}

type alarm struct {
	clock *clock
	due   time.Time
	ring  func()
}

func (a *alarm) Stop() bool {
	c := a.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.alarms)
	c.alarms = slices.DeleteFunc(c.alarms, func(other *alarm) bool { return other == a })
	return len(c.alarms) < before
}

// step moves the clock to the first alarm before a time and rings it, or else to that time. It reports whether one rang.
func (c *clock) step(to time.Time) bool {
	c.mu.Lock()
	var first *alarm
	c.now = to
	for _, a := range c.alarms {
		if a.due.Before(c.now) {
			first, c.now = a, a.due
		}
	}
	c.mu.Unlock()
	if first != nil {
		first.Stop()
		first.ring()
	}
	return first != nil
}
