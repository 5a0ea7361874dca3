// Package actor gives an agent its turn. Nothing that an agent says is
// evidence: a reply can only park work.
package actor

import (
	"context"
	"time"

	"github.com/recurve-go/recurve/world/job"
)

// A Role says what an agent is asked for, and so what it may write.
type Role string

// The roles.
const (
	Builder   Role = "builder"
	Author    Role = "author"
	Adversary Role = "adversary"
	Prover    Role = "prover"
)

// A Turn is one request to an agent.
type Turn struct {
	Role   Role
	Item   string
	Cycle  int
	Prompt string

	Limit  time.Duration // how long the agent may work; waiting for a reset does not count
	Idle   time.Duration // how long it may be silent; 0 leaves that to the agent's preset
	Budget Usage         // what is left to spend; a zero field is no limit

	// Report, if set, is told what the agent is doing. Calls come one at a time, from any goroutine.
	Report func(Activity)
}

func (t Turn) report(a Activity) {
	if t.Report != nil {
		t.Report(a)
	}
}

// An Activity is news from a turn that is under way.
type Activity struct {
	Doing string    // one short line, safe to print
	Usage Usage     // of this turn so far
	Until time.Time // set while waiting for a reset or backing off
}

// A Reply is what an agent said.
type Reply struct {
	Output  string // its final text
	Blocked string // why it gave up, if it did
	Usage   Usage  // also of a turn that failed
	Agent   string // the preset that replied, which may be a fallback; empty for a shell command
}

// An Actor takes turns. Every job that it gives to checkout runs in the tree to be changed.
// It keeps to the turn's Limit and Budget itself. A [*Failure] says how a turn failed; any other error ends the run.
type Actor interface {
	Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error)
}

// Func makes an [Actor] of a function.
type Func func(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error)

// Act implements [Actor].
func (f Func) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	return f(ctx, checkout, turn)
}
