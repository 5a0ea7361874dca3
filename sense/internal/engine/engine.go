// Package engine makes a [runner.Runner] of a test runner that needs no compiler.
// It reuses results, confirms failures, limits time, calls the roll and tries
// mutants. A [Kit] only detects the runner, reads source, and starts a process that reports [Event]s.
package engine

import (
	"context"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Kit is what one test runner adds to the engine.
type Kit interface {
	// Name is the first word of its `test` checks.
	Name() string
	Spelling() claims.Spelling
	runner.Skimmer
	Detect(context.Context, *world.Repo, world.Files) (runner.Setup, error)
	// Harness comes before every measurement, also one that reuses all, so it should start no job.
	Harness(context.Context, *lab.Bench) (Harness, error)
}

// A Harness is a kit in one tree. All paths are from the tree's root.
type Harness interface {
	// These four are those of [runner.Project].
	Role(name string) runner.Role
	Refuses(fidelity.Revision) string
	Advice() runner.Advice
	Command(claims.Selector) string

	// ID changes with the kit's own scripts, and with the programs outside the tree that it starts.
	ID() string
	// Parses reports whether Read understands a file.
	Parses(name string) bool
	// Read parses files, which need not be the tree's, and runs none of the tree's code.
	// Without detail it may leave out facts and mutations.
	Read(ctx context.Context, files map[string][]byte, detail bool) (map[string]*Source, error)

	// Home is the folder from which the runner is started for a file or a folder.
	Home(name string) string
	// Job makes the process. The engine sets its limit, network and folder.
	Job(Invocation) job.Job
}

// A Preparer is a harness that can compile ahead of a traced run, in a job that runs no test.
type Preparer interface {
	Prepare(ctx context.Context, home string) error
}

// An Invocation is one process of the runner.
type Invocation struct {
	Home  string   `json:"home"`
	Paths []string `json:"paths"` // files and folders; with none, the runner's configuration decides
	Skip  []Pick   `json:"skip"`
	Only  []Pick   `json:"only"` // if set, it runs no others, and may stop at the first failure
	Trace bool     `json:"trace"`

	// Canary, if set, is a word to name tests with that must fail. They run last, in the same way as the others.
	Canary string `json:"canary"`
	// Secret starts each event. It must not be left where the tree's code could read it, as in the environment.
	Secret string `json:"secret"`
}

// A Pick is a test or one of its cases; or, with no name, a whole file.
type Pick struct {
	File string `json:"file"`
	Name string `json:"name"`
}

// New makes a runner of a kit.
func New(kit Kit) runner.Runner { return engine{kit} }

type engine struct{ Kit }

func (e engine) Open(ctx context.Context, bench *lab.Bench, previous runner.Project) (runner.Project, error) {
	harness, err := e.Harness(ctx, bench)
	if err != nil {
		return nil, err
	}
	p := &project{Harness: harness, name: e.Name(), spelling: e.Spelling(), bench: bench, units: map[string]*unit{}}
	before, _ := previous.(*project)
	if err := p.readSource(ctx, before); err != nil {
		return nil, err
	}
	p.findHelpers()
	p.findPoints()
	return p, nil
}

// A project is one tree of one runner.
type project struct {
	Harness
	name     string
	spelling claims.Spelling
	bench    *lab.Bench

	sources map[string]*Source
	roles   map[string]runner.Role // of the sources, by their names
	helpers map[string]bool
	points  []point
	spans   map[string][2]int32 // the points of each file

	discovered bool
	units      map[string]*unit // the test files that have been measured
	work       runner.Work
}

func (p *project) Work() runner.Work { return p.work }
