package gotest

import (
	"sync"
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
	Skipped                   // it skipped itself, or TestMain ran no tests
	Uncompiled                // it does not compile
	Unbuilt                   // the code under test does not build
	Crashed                   // its process ended with no verdict that can be trusted
	TimedOut                  // it ran past its limit
	Flaky                     // one binary both passed and failed it
)

// An Outcome is a test's verdict with its evidence.
type Outcome struct {
	Verdict    Verdict
	Panicked   bool
	Collateral bool   // it does not compile, but only for a helper's sake, or it asserts nothing
	Output     string // empty for a pass
	Took       time.Duration
	Subtests   map[string]Verdict
}

// Asserted reports whether the test failed by its own word, rather than by a crash.
func (o Outcome) Asserted() bool { return o.Verdict == Failed && !o.Panicked }

// A Result is a test's outcome among the others of its package, and what it runs.
type Result struct {
	Outcome
	Changed     []string // the files of the tree that the tests of its package altered
	Trace       frontier.Trace
	Reads       []string // the paths of the tree that it was seen to read
	PassesAlone bool
	// Pooled says that the three above are right only for the package as a whole, until [Project.Separate].
	Pooled bool
	Ran    bool // in this measurement, rather than reused
}

// Work counts what a measurement had to do.
type Work struct {
	Built  int `json:"built"`  // test binaries
	Ran    int `json:"ran"`    // tests
	Reused int `json:"reused"` // tests whose inputs had not changed
}

type tally struct {
	mu sync.Mutex
	Work
}

func (t *tally) add(count *int, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*count += n
}

// Work returns what the project's measurements have done so far.
func (p *Project) Work() Work { return p.work.Work }
