package evidence

import (
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// The names of the records that are no [recurve.Event]. A reader skips names and fields that it does not know.
const (
	LogOpened    = "log.opened"    // [Opened]
	LogMended    = "log.mended"    // [Mended]
	RunStarted   = "run.started"   // [Started]
	RunResumed   = "run.resumed"   // [Started]
	TreeMeasured = "tree.measured" // [Measured]
	CheckRan     = "check.ran"     // [Check]
	SuitePlanned = "suite.planned" // [Planned]
)

// Opened is the first record of a log.
type Opened struct {
	Format   int    `json:"format"`
	Previous string `json:"previous,omitempty"` // the folder of the log that was set aside
	Why      string `json:"why,omitempty"`
}

// Mended says that a torn last line was dropped.
type Mended struct {
	Bytes int `json:"bytes"`
}

// Started is how a run is set up, from this record on.
type Started struct {
	Branch     string                `json:"branch"`
	Base       world.Commit          `json:"base"`
	Contract   string                `json:"contract"` // its digest
	Agents     map[actor.Role]string `json:"agents"`
	Limits     claims.Limits         `json:"limits"`
	Sandbox    string                `json:"sandbox"`
	Exemptions []sense.Exemption     `json:"exemptions,omitempty"`
	Waivers    []sense.Waiver        `json:"waivers,omitempty"`

	Agent    string `json:"agent,omitempty"` // what was named in place of the contract's builder and author
	Refs     string `json:"refs"`            // the prefix of the refs that it saves
	WorkTree string `json:"work_tree"`
	Process  string `json:"process"` // marks the processes that it starts
}

// Measured is the state of one tree: the user's work tree, or one on which a run decided.
type Measured struct {
	Tree     world.Tree        `json:"tree"`
	WorkTree string            `json:"work_tree,omitempty"` // set if Tree is a snapshot of that folder
	Cycle    int               `json:"cycle,omitempty"`
	Commit   world.Commit      `json:"commit,omitempty"` // set if Tree is a run's last green
	Contract string            `json:"contract"`
	Rigour   string            `json:"rigour"` // incremental, fresh or final
	Sandbox  string            `json:"sandbox"`
	Workers  map[string]int    `json:"workers,omitempty"` // how many jobs each worker of a fleet ran
	Vector   controller.Vector `json:"vector"`
	Claims   []Claim           `json:"claims"`

	Inputs map[string]sense.Inputs `json:"inputs,omitempty"` // by the id of each claim of the contract

	Frontier []Point `json:"frontier,omitempty"` // the top of it, if Tree is a run's last green
}

// A Claim is one status. A guard with a pattern has one for each test that is not GREEN,
// up to a limit; then one for each status, which stands for all its other tests.
type Claim struct {
	ID      string       `json:"id"`
	Of      string       `json:"of,omitempty"` // the guard with a pattern, if this is one test of it
	Status  sense.Status `json:"status"`
	Reason  string       `json:"reason,omitempty"`
	Counts  sense.Count  `json:"counts,omitempty"`
	SeenRed string       `json:"seen_red,omitempty"`
	Tests   int          `json:"tests,omitempty"` // how many tests of a pattern it stands for
}

// A Check is one check that ran, or several tests of a pattern that ended alike.
type Check struct {
	Claim   string       `json:"claim"`
	Command string       `json:"command"`
	Tree    world.Tree   `json:"tree"`
	Status  sense.Status `json:"status"`
	Exit    *int         `json:"exit,omitempty"` // tests have none, since they share a process
	Seconds float64      `json:"seconds"`
	Tests   int          `json:"tests,omitempty"`
	Output  string       `json:"output_sha256"`
	Excerpt string       `json:"excerpt,omitempty"`
}

// Planned says that an agent wrote the checks of these claims, and that the owner approved them.
type Planned struct {
	Suite  string      `json:"suite"`
	Claims []string    `json:"claims"` // their ids
	Author string      `json:"author"` // the agent
	Usage  actor.Usage `json:"usage"`

	Checks map[string]Draft `json:"checks,omitempty"` // by the claim's id
}

// A Draft is a check as it was planned.
type Draft struct {
	Check string            `json:"check"`
	Files map[string]string `json:"files,omitempty"` // git's hash of each file that the plan wrote for it
}

// The trailers of the commit that approves a planned suite. They say who wrote it where the log is not at hand.
const (
	SuiteTrailer  = "Recurve-Suite"
	AuthorTrailer = "Recurve-Author"
)
