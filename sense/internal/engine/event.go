package engine

import "github.com/recurve-go/recurve/sense/internal/runner"

// An Event is one line of a process's output: the invocation's secret, then this as JSON.
//
//	load     File begins to load. If the process dies before "loaded", the file is blamed.
//	loaded   File has loaded; or, with a Verdict, has not, and all its tests have that verdict.
//	start    The test Name of File, or its Case, begins, and its time counts.
//	stop     Its time, or its file's, no longer counts, though its verdict comes later.
//	end      It has a Verdict. A test may end without a start.
//	trace    The test Name, or else all of File, or else every test, ran Lines or Entered, and read Reads.
//	canary   A test that must fail has a Verdict.
//	fault    No test can be believed. Each has the Verdict, for the reason in Output.
//	witness  The run has reached its end.
//
// Nothing passes without a witness and, if one was asked for, a canary that failed. A canary makes
// the exit code meaningless, so an error that belongs to no test must be reported as a fault.
type Event struct {
	Event string
	File  string
	Name  string
	Case  string // its full name

	Verdict    string // passed, failed, skipped, uncompiled, unbuilt, crashed or timeout
	Panicked   bool
	Collateral bool
	Output     string
	Seconds    float64
	Line       int // of the test

	Inline bool // the test lives in the code under test, as a doctest does

	Lines   map[string][]int // by file
	Entered map[string][]int // by file, indexes of its [Source.Functions]; for where a line holds several
	Reads   []string         // a witness may have them too

	// Of a witness. Watched says that it has reported every file that was read, and started no process.
	// Outside lists files and folders beyond the tree whose time changes when a package is installed.
	Watched bool
	Outside []string
}

var verdicts = map[string]runner.Verdict{
	"passed": runner.Passed, "failed": runner.Failed, "skipped": runner.Skipped,
	"uncompiled": runner.Uncompiled, "unbuilt": runner.Unbuilt, "crashed": runner.Crashed, "timeout": runner.TimedOut,
}
