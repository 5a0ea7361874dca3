package job

import (
	"regexp"
	"slices"
	"sync"
	"time"
)

// A Pace goes with a job whose watcher times it by its output. It is that watcher's clock, which
// follows a [Tape] if the job ran elsewhere, and it tells that other machine when to give up.
type Pace struct {
	// Within is the longest that the watcher waits for the first line that matches a step.
	Within time.Duration
	Steps  []Step
	// Failure matches a line that reports a failed test. Its group names the test.
	Failure *regexp.Regexp

	mu     sync.Mutex
	now    time.Time // zero while the time is real
	alarms []*alarm
}

// A Step is a line after which the watcher waits no longer than Within for the next.
type Step struct {
	Line   *regexp.Regexp
	Within time.Duration
	Sooner map[string]time.Duration // by the line's groups, joined with spaces
}

// A Timer is a call that is yet to come.
type Timer interface{ Stop() bool }

// Now is the time as the job's watcher must see it.
func (p *Pace) Now() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.now.IsZero() {
		return time.Now()
	}
	return p.now
}

// AfterFunc is [time.AfterFunc] on that clock.
func (p *Pace) AfterFunc(d time.Duration, f func()) Timer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.now.IsZero() {
		return time.AfterFunc(d, f)
	}
	a := &alarm{p, p.now.Add(d), f}
	p.alarms = append(p.alarms, a)
	return a
}

type alarm struct {
	pace *Pace
	due  time.Time
	ring func()
}

func (a *alarm) Stop() bool {
	p := a.pace
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(p.alarms)
	p.alarms = slices.DeleteFunc(p.alarms, func(other *alarm) bool { return other == a })
	return len(p.alarms) < before
}

// step moves the clock to the first alarm before a time and rings it, or else to that time. It reports whether one rang.
func (p *Pace) step(to time.Time) bool {
	p.mu.Lock()
	var first *alarm
	p.now = to
	for _, a := range p.alarms {
		if a.due.Before(p.now) {
			first, p.now = a, a.due
		}
	}
	p.mu.Unlock()
	if first != nil {
		first.Stop()
		first.ring()
	}
	return first != nil
}
