package runner

import (
	"context"
	"errors"
	"time"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/world/job"
)

// Bare is the part of a [Project] that runs and edits tests, for one that has neither tests nor mutants.
type Bare struct{}

var errNoTests = errors.New("this project has no tests of its own")

// Discover implements [Tests].
func (Bare) Discover(context.Context, []claims.Claim, Rigour, string) error { return nil }

// Listed implements [Tests].
func (Bare) Listed() map[string][]Test { return nil }

// Roll implements [Tests].
func (Bare) Roll() map[string][]Test { return nil }

// Measure implements [Tests].
func (Bare) Measure(context.Context, map[string]Selection, Rigour) (map[string]Report, error) {
	return nil, errNoTests
}

// Separate implements [Tests].
func (Bare) Separate(context.Context, []string) (map[string]Report, error) { return nil, errNoTests }

// Work implements [Tests].
func (Bare) Work() Work { return Work{} }

// Command implements [Tests].
func (Bare) Command(claims.Selector) string { return "" }

// Inspect implements [Boundary].
func (Bare) Inspect(context.Context, map[string][]byte) (map[string]*fidelity.Facts, error) {
	return nil, nil
}

// Without implements [Boundary].
func (Bare) Without(context.Context, string, []byte, []string) ([]byte, error) {
	return nil, errNoTests
}

// Sabotage implements [Code].
func (Bare) Sabotage(context.Context, []int32) (Sabotage, error) { return harmless{}, nil }

type harmless struct{}

func (harmless) Mutants() []*frontier.Mutant                   { return nil }
func (harmless) Compile(context.Context, []string) error       { return nil }
func (harmless) Process(unit string) (string, time.Duration)   { return unit, 0 }
func (harmless) Against(_ *frontier.Mutant, j job.Job) job.Job { return j }

func (harmless) Try(context.Context, *frontier.Mutant, Trial) (int, Outcome, error) {
	return -1, Outcome{}, errNoTests
}
