package actor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// A Fault is a way in which a turn can fail.
type Fault string

// The faults.
const (
	TimedOut Fault = "timed-out"
	Silent   Fault = "silent" // the idle timer ran out
	Crashed  Fault = "crashed"
	Failed   Fault = "failed"

	Unstartable Fault = "unstartable" // trying again cannot help
	LoggedOut   Fault = "logged-out"
	OverBudget  Fault = "over-budget"
	Limited     Fault = "limited"   // by its provider, until [Failure.Reset]
	Transient   Fault = "transient" // its provider is overloaded or out of reach
)

// Halts reports whether another turn would fail in the same way, once [Patient] has given up.
// The other faults only cost a try.
func (f Fault) Halts() bool {
	return slices.Contains([]Fault{Unstartable, LoggedOut, OverBudget, Limited, Transient}, f)
}

// A Failure is a turn that ended badly. The checkout may still hold good work.
type Failure struct {
	Fault  Fault
	Ending string
	Output string    // its last words
	Reset  time.Time // when a limit ends, if the agent said so
	Agent  string    // the preset; empty for a shell command
	Fix    string    // the owner's next step, if one is known
}

// Error says how the agent ended, and what it said.
func (f *Failure) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s ended with %s: %s", cmp.Or(f.Agent, "the agent"), f.Ending, f.Output), ": ")
}

// failureOf reads what it can from the way that a process ended.
func failureOf(result job.Result, words string) *Failure {
	const lastWords = 600
	failure := &Failure{Fault: Failed, Ending: result.Ending(), Output: strings.TrimSpace(text.Shorten(words, lastWords))}
	switch {
	case result.TimedOut:
		failure.Fault = TimedOut
	case result.Unstartable():
		failure.Fault = Unstartable
	case result.Signalled():
		failure.Fault = Crashed
	}
	return failure
}
