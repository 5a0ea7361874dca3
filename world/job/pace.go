package job

import (
	"regexp"
	"time"
)

// A Pace goes with a job whose watcher times it by its output. It tells another machine when to give up,
// and the watcher what time it is.
type Pace struct {
	// Within is the longest that the watcher waits for the first line that matches a step.
	Within time.Duration
	Steps  []Step
	// Failure matches a line that reports a failed test. Its group names the test.
	Failure *regexp.Regexp
	// Clock is set, before the job starts, by a runner that shows the watcher its output late. Nil is the real time.
	Clock Clock `json:"-"`
}

// A Step is a line after which the watcher waits no longer than Within for the next.
type Step struct {
	Line   *regexp.Regexp
	Within time.Duration
	Sooner map[string]time.Duration // by the line's groups, joined with spaces
}

// A Clock is the time of a job's output.
type Clock interface {
	Now() time.Time
	AfterFunc(time.Duration, func()) Timer
}

// A Timer is a call that is yet to come.
type Timer interface{ Stop() bool }

// Now is the time as the job's watcher must see it.
func (p *Pace) Now() time.Time {
	if p.Clock == nil {
		return time.Now()
	}
	return p.Clock.Now()
}

// AfterFunc is [time.AfterFunc] on that clock.
func (p *Pace) AfterFunc(d time.Duration, f func()) Timer {
	if p.Clock == nil {
		return time.AfterFunc(d, f)
	}
	return p.Clock.AfterFunc(d, f)
}
