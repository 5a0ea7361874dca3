// Package actor gives an agent its turn. Nothing that an agent says is
// evidence: a reply can only park work.
package actor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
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
	Limit  time.Duration
}

// A Reply is what an agent said.
type Reply struct {
	Output  string
	Blocked string // why it gave up, if it did
}

// An Actor takes turns. Every job that it gives to checkout runs in the tree to be changed.
type Actor interface {
	Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error)
}

// A Fault is a way in which a turn can fail.
type Fault string

// The faults.
const (
	Unstartable Fault = "unstartable" // trying again cannot help
	TimedOut    Fault = "timed-out"
	Crashed     Fault = "crashed"
	Failed      Fault = "failed"
)

// A Failure is a turn that ended badly. The checkout may still hold good work.
type Failure struct {
	Fault  Fault
	Ending string
	Output string // its last words
}

func (f *Failure) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the agent ended with %s: %s", f.Ending, f.Output), ": ")
}

// Shell is an agent that is any shell command. It gets its prompt on stdin.
type Shell struct {
	Command string
	Env     []string
}

// Act implements [Actor]. When the command fails, the error is a [*Failure].
func (s Shell) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	result, err := checkout.Run(ctx, job.Job{
		Tree:    job.Tree{ReadOnly: turn.Role == Prover},
		Command: []string{"sh", "-c", s.Command},
		Env:     append(slices.Clip(s.Env), "RECURVE_ROLE="+string(turn.Role), "RECURVE_ITEM="+turn.Item, fmt.Sprint("RECURVE_CYCLE=", turn.Cycle)),
		Stdin:   turn.Prompt, Limit: turn.Limit, Network: true, Logins: true,
	})
	reply := Reply{Output: result.Output, Blocked: blocked(result.Output, turn.Prompt)}
	if err != nil || result.OK() {
		return reply, err
	}
	const lastWords = 600
	failure := &Failure{Failed, result.Ending(), strings.TrimSpace(job.Shorten(result.Output, lastWords))}
	switch {
	case result.TimedOut:
		failure.Fault = TimedOut
	case result.Unstartable():
		failure.Fault = Unstartable
	case result.Signalled():
		failure.Fault = Crashed
	}
	return reply, failure
}

// BlockedExample shows an agent how to give up.
const BlockedExample = `{"status": "blocked", "reason": "` + exampleReason + `"}`

const exampleReason = "what stands in the way, and what the owner should decide"

// blocked finds a reply among the last lines. A line that the prompt
// holds is an echo, not a reply, and so is the example in any layout.
func blocked(output, prompt string) string {
	const window = 10
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for _, line := range slices.Backward(lines[max(0, len(lines)-window):]) {
		line = strings.Trim(line, " \t\r`")
		var reply struct{ Status, Reason string }
		if json.Unmarshal([]byte(line), &reply) == nil && strings.EqualFold(reply.Status, "blocked") &&
			reply.Reason != exampleReason && !strings.Contains(prompt, line) {
			if reason := strings.TrimSpace(reply.Reason); reason != "" {
				return reason
			}
			return "no reason was given"
		}
	}
	return ""
}
