package runner

import (
	"time"

	"github.com/recurve-go/recurve/frontier"
)

// A Verdict is what became of one test. The zero value is no pass.
type Verdict uint8

// The verdicts.
const (
	Absent     Verdict = iota // it was expected, and was not seen to run
	Passed                    // it ran and passed
	Failed                    // it ran and failed, by an assertion or a panic
	Skipped                   // it skipped itself, or its harness ran no tests
	Uncompiled                // it does not compile or load, or uses what does not exist
	Unbuilt                   // the code under test does not build or load
	Crashed                   // its process ended with no verdict that can be trusted
	TimedOut                  // it ran past its limit
	Flaky                     // it both passed and failed on the same inputs
)

// An Outcome is a test's verdict with its evidence.
type Outcome struct {
	Verdict    Verdict
	Panicked   bool   // it failed by a panic or an exception, rather than by an assertion
	Collateral bool   // it does not compile, but only for a helper's sake, or it asserts nothing
	Mute       bool   // it does not compile, and its source shows no assertion
	Output     string // empty for a pass
	Took       time.Duration
	Subtests   map[string]Verdict // by their full names
}

// Asserted reports whether the test failed by its own word, rather than by a crash.
func (o Outcome) Asserted() bool { return o.Verdict == Failed && !o.Panicked }

// A Result is a test's outcome among the others of its unit, and what it runs.
type Result struct {
	Outcome
	Changed     []string // the files of the tree that the tests of its unit altered
	Trace       frontier.Trace
	Reads       []string // the paths of the tree that it was seen to read
	PassesAlone bool
	// Pooled says that the three above are right only for the unit as a whole, until [Project.Separate].
	Pooled bool
	Ran    bool // in this measurement, rather than reused
}

// A Report holds the results of one unit, by test.
type Report map[string]Result

// Work counts what a measurement had to do.
type Work struct {
	Built  int `json:"built"`  // test binaries
	Ran    int `json:"ran"`    // tests
	Reused int `json:"reused"` // tests whose inputs had not changed
}

// A Rigour says how little a measurement takes on trust.
type Rigour int

// The rigours.
const (
	Incremental Rigour = iota // reuse results whose inputs have not changed
	Fresh                     // run everything again
	Final                     // and take the verdicts from new, uninstrumented processes
	Wary                      // reuse them only where every test passed
	Anew                      // run everything again, but trace a test alone only if a result needs that
)

// Reuses reports whether results whose inputs have not changed are taken as they are.
func (r Rigour) Reuses(passed bool) bool { return r == Incremental || r == Wary && passed }
