// Package runner is all that package sense knows of a test runner. Statuses,
// the frontier, the boundary and the capture rule are written once, over a [Set] of them.
package runner

import (
	"context"
	"time"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Runner finds and opens projects of one kind.
type Runner interface {
	// Name is the first word of its `test` checks.
	Name() string
	Spelling() claims.Spelling
	Detect(context.Context, *world.Repo, world.Files) (Setup, error)
	// Open reads a tree, and runs none of its code. previous, which may be nil, only saves time.
	Open(ctx context.Context, bench *lab.Bench, previous Project) (Project, error)
	Skimmer
}

// A Skimmer reads files with no tree around them, for a scan that has to be quick.
type Skimmer interface {
	IsSource(name string) bool
	Skim(ctx context.Context, sources map[string][]byte) (map[string]*fidelity.Facts, error)
}

// A Setup is what a first contract needs for a runner. It has no checks if the repository does not use that runner.
type Setup struct {
	Title  string   // as people call the runner
	Checks []string // `test` checks that together reach every test
	Carry  []string
}

// A Project is one runner's view of one tree. Units are paths, and points are indexes into its own Functions.
type Project interface {
	Code
	Tests
	Boundary
}

// Code is the side of a project that the frontier is made of.
type Code interface {
	Functions() []frontier.Function
	// Unmeasurable says why a point cannot be traced, or "" if it can.
	Unmeasurable(point int32) string
	Risks() []frontier.Risk
	Sabotage(ctx context.Context, points []int32) (Sabotage, error)
}

// Tests is the side of a project that runs.
type Tests interface {
	// Discover comes first in a measurement, with the claims that name this runner.
	// Where only running the tests shows which there are, it corrects the roll.
	Discover(ctx context.Context, wanted []claims.Claim, rigour Rigour, slot string) error
	// Listed is the tests that the source shows, by unit.
	Listed() map[string][]Test
	// Roll is Listed as Discover has corrected it. A unit with no test is in it if it still has to build or load.
	Roll() map[string][]Test
	// Measure gives every selected test a result.
	Measure(ctx context.Context, units map[string]Selection, rigour Rigour) (map[string]Report, error)
	// Separate gives each pooled test of the units a trace of its own. It changes no verdict.
	Separate(ctx context.Context, units []string) (map[string]Report, error)
	Work() Work
	// Command runs those tests by hand, from the repository's root.
	Command(claims.Selector) string
}

// Boundary is the side of a project that says what its tests are made of.
type Boundary interface {
	// Role also answers for files that do not exist.
	Role(name string) Role
	// Inspect reads files of any tree. It leaves out those that it has nothing to say of.
	Inspect(ctx context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error)
	// Refuses says how a change to this tree alters what its tests run or mean, or "" if it does not.
	Refuses(fidelity.Revision) string
	// Without returns a test file less some of its tests; nil if nothing is left.
	Without(ctx context.Context, file string, content []byte, tests []string) ([]byte, error)
	Advice() Advice
}

// Advice is what a prompt says of a runner.
type Advice struct {
	Coverage string // a command that shows what the tests run
	Harness  string // ends the sentence "Your turn is discarded if you"
	Offers   string // a sentence on new tests, if the usual rule does not hold for them
}

// A Role is what a file is to a runner.
type Role uint8

// The roles. Where runners differ, the later one counts.
const (
	Other   Role = iota
	Litter       // what running tests leaves behind; no change to it is kept
	Source       // code under test
	Support      // code that serves only the tests; adding to it is an offer
	TestFile
	Harness // the runner takes orders from it, so even adding it is a change
)

// A Unit is tests that run together: a folder for Go, whose Runner is empty, and a file for the others.
type Unit struct{ Runner, Path string }

// A Test is one entry of the roll. Its cases are subtests.
type Test struct {
	Unit
	Name, File string
	Spelling   claims.Spelling
	Line       int
	Body       string // a hash that ignores comments and layout
	Presumed   bool   // only its source shows it, since the runner did not get that far
	Inline     bool   // its file is code under test, which agents may change
}

// Builds stands for a unit with no tests, which passes if it builds or loads.
const Builds = "(build)"

// Selector names this test alone.
func (t Test) Selector() claims.Selector {
	return claims.Selector{Runner: t.Runner, Dir: t.Path, Name: t.Name, Spelling: t.Spelling}
}

// Check is the `test` check for this test alone.
func (t Test) Check() string { return t.Selector().Check() }

// A Selection is the tests of one unit that claims name.
type Selection struct {
	Limits  map[string]time.Duration // how long each may run
	Network bool
	Doubted bool // it is measured afresh, whatever the rigour of the others
	// Slot keeps apart the results of selections that take turns, so that neither evicts the other.
	Slot string
}

// A Sabotage is the mutants of some points, and a way to set checks on them. A nil mutant is the control.
type Sabotage interface {
	Mutants() []*frontier.Mutant
	// Compile readies the mutants that have no status yet for the tests of these units, and marks the invalid ones.
	Compile(ctx context.Context, units []string) error
	// Process names the process that a unit's tests run in, and says what it costs to start one.
	Process(unit string) (string, time.Duration)
	// Try runs tests of one process, up to the first that does not pass. It returns that one's index, or -1, with its outcome.
	Try(context.Context, *frontier.Mutant, Trial) (int, Outcome, error)
	// Against returns the job of a shell check so that it meets the mutant.
	Against(*frontier.Mutant, job.Job) job.Job
}

// A Trial is the tests that one process sets on a mutant.
type Trial struct {
	Tests   []Test          // of which only the unit and the name count; it may be a subtest's
	Limits  []time.Duration // one for each test
	Network bool
	Brief   bool // they take less time than starting them does
}
