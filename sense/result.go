package sense

import (
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/reported"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A Status is the state of one claim.
type Status string

// The statuses.
const (
	Green   Status = "GREEN"
	Red     Status = "RED"
	Broken  Status = "BROKEN"  // it could not be measured
	Waiting Status = "WAITING" // a claim that it needs is not GREEN
	Skipped Status = "SKIPPED"
)

// A Count names the part of the vector that a claim adds to.
type Count string

// The counts. A claim that is met or optional has none.
const (
	CountOpen      Count = "open"
	CountRegressed Count = "regressed"
	CountBroken    Count = "broken"
)

// A Result is one claim's status. A guard with a pattern has one for each test.
type Result struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Reason  string `json:"reason"`
	Counts  Count  `json:"counts,omitempty"`
	Output  string `json:"output,omitempty"`
	SeenRed string `json:"seen_red,omitempty"` // how the check was seen to fail
	Inputs  string `json:"inputs,omitempty"`   // what a word on a `manual` claim would be about

	Claim  claims.Claim `json:"-"`
	Tests  []Test       `json:"-"`
	Unseen Status       `json:"-"` // of its sealed check, if that ran
	Failed bool         `json:"-"` // the check ran and failed, rather than did not compile
	Flaky  bool         `json:"-"`
	Faulty bool         `json:"-"` // the check itself is wrong, which no work on the target can mend
	Ran    *Execution   `json:"-"` // nil if the result was reused, or the check did not start

	runners *runner.Set
	shell   frontier.Trace // of the programs that a shell check built
	changed []string       // the files of the tree that a shell check altered
	took    time.Duration

	reading *reported.Reading // of the reports that a shell check wrote
	roll    reported.Roll     // the tests that those must go on listing
	charted frontier.Trace    // what they say that it ran
}

// An Execution is one run of a claim's visible check.
type Execution struct {
	Exit   *int // nil for tests, which share a process
	Took   time.Duration
	Output string
}

// A Unit is tests that run together: a Path, which is a folder for Go and a file for another Runner.
type Unit = runner.Unit

// A Listing is what the source shows of a test: its [Unit], Name, File and Line, and a hash of its Body.
type Listing = runner.Test

// A Test is one top-level test that a claim names.
type Test struct {
	Listing
	result runner.Result
}

// Collateral reports whether all that the test needs is to compile: it asserts nothing, or only a helper of it is at fault.
func (t Test) Collateral() bool { return t.result.Collateral }

func (r *Result) ran() bool { return r.Failed || r.Status == Green }

// mustFail reports whether the claim counts only once its check has been seen to fail.
func (r *Result) mustFail() bool { return r.Claim.Kind != claims.Guard && !r.Claim.ByOwner() }

func (r *Result) set(status Status, reason string) { r.Status, r.Reason = status, reason }

// OnlyBuilds reports whether the result stands for a package without tests.
func (r *Result) OnlyBuilds() bool { return len(r.Tests) == 1 && r.Tests[0].Name == runner.Builds }

// IDs lists the ids of results.
func IDs(results []*Result) []string {
	return lo.Map(results, func(r *Result, _ int) string { return r.ID })
}

// ByID indexes a measurement's results. It accepts nil.
func (m *Measurement) ByID() map[string]*Result {
	if m == nil {
		return nil
	}
	return lo.KeyBy(m.Results, func(r *Result) string { return r.ID })
}
