package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A session is what became of the tests of one invocation.
type session struct {
	Paths   []string
	Units   map[string]*unit
	Seen    seen // before any test file loaded
	Changed []string
	Reads   []string // every one
	Watched bool
	Outside []string

	ended []Pick // what ended the process, if it is known
}

// A unit is one test file.
type unit struct {
	Tests map[string]*entry
	Order []string
	Seen  seen            // while it loaded
	Fault *runner.Outcome // that of each test which its source shows and which has none of its own

	session *session
	reused  bool
}

type entry struct {
	Outcome  runner.Outcome
	Line     int
	Seen     seen
	Presumed bool
	Inline   bool
}

func (e *entry) holds() bool {
	return e.Outcome.Verdict == runner.Passed || e.Outcome.Verdict == runner.Skipped
}

// seen is what some code ran and read.
type seen struct {
	Trace frontier.Trace
	Reads []string
}

func (s seen) with(other seen) seen {
	return seen{s.Trace.With(other.Trace), slices.Concat(s.Reads, other.Reads)}
}

func (s *session) unit(file string) *unit {
	if s.Units[file] == nil {
		s.Units[file] = &unit{Tests: map[string]*entry{}}
	}
	return s.Units[file]
}

func (u *unit) entry(name string) *entry {
	if u.Tests[name] == nil {
		u.Tests[name], u.Order = &entry{}, append(u.Order, name)
	}
	return u.Tests[name]
}

// outcome is Absent for a test that the session does not have.
func (s *session) outcome(at Pick) runner.Outcome {
	return lo.FromPtr(lo.FromPtr(s.Units[at.File]).Tests[at.Name]).Outcome
}

// having lists the tests that have one of the verdicts, or all.
func (s *session) having(verdicts ...runner.Verdict) (picks []Pick) {
	for file, u := range s.Units {
		for _, name := range u.Order {
			if len(verdicts) == 0 || slices.Contains(verdicts, u.Tests[name].Outcome.Verdict) {
				picks = append(picks, Pick{file, name})
			}
		}
	}
	return picks
}

// blame gives a test a verdict, or a file's tests that have none. It keeps what a test has printed.
func (s *session) blame(at Pick, verdict runner.Verdict, why string) {
	if at.Name == "" {
		s.unit(at.File).Fault = &runner.Outcome{Verdict: verdict, Output: why}
		return
	}
	o := &s.unit(at.File).entry(at.Name).Outcome
	o.Verdict, o.Output = verdict, strings.TrimSpace(why+"\n"+o.Output)
}

// void takes back every failure, and says why also of what has crashed.
func (s *session) void(why string) {
	for _, at := range s.having(runner.Failed, runner.Uncompiled) {
		s.blame(at, runner.Crashed, why)
	}
	for _, u := range s.Units {
		if u.Fault != nil && (u.Fault.Verdict == runner.Uncompiled || u.Fault.Verdict == runner.Crashed && !strings.Contains(u.Fault.Output, why)) {
			u.Fault = &runner.Outcome{Verdict: runner.Crashed, Output: why + "\n" + u.Fault.Output}
		}
	}
}

// gravity orders verdicts. A test has the gravest of its cases.
var gravity = []runner.Verdict{
	runner.Absent, runner.Skipped, runner.Passed, runner.TimedOut, runner.Crashed, runner.Unbuilt, runner.Uncompiled, runner.Failed,
}

func graver(a, b runner.Verdict) runner.Verdict {
	return lo.Ternary(slices.Index(gravity, a) > slices.Index(gravity, b), a, b)
}

func (u *unit) end(e Event) {
	const mostOutput = 16 << 10
	test, verdict := u.entry(e.Name), lo.ValueOr(verdicts, e.Verdict, runner.Crashed)
	o := &test.Outcome
	if verdict == runner.Failed {
		o.Panicked = e.Panicked && (o.Panicked || o.Verdict != runner.Failed)
	}
	if verdict != runner.Passed && len(o.Output) < mostOutput && !strings.Contains(o.Output, e.Output) {
		o.Output = strings.TrimSpace(o.Output + "\n" + text.Shorten(e.Output, mostOutput))
	}
	if e.Case != "" {
		o.Subtests = lo.CoalesceMapOrEmpty(o.Subtests)
		o.Subtests[e.Case] = graver(o.Subtests[e.Case], verdict)
	}
	o.Verdict, o.Collateral, o.Mute, test.Line = graver(o.Verdict, verdict), e.Collateral, e.Collateral, e.Line
	test.Inline = e.Inline
	o.Took += time.Duration(e.Seconds * float64(time.Second))
}
