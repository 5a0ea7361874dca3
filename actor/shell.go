package actor

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/world/job"
)

// Shell is an agent that is any shell command. It gets its prompt on stdin.
// It reports no usage, and may be silent for as long as it likes unless the turn says otherwise.
type Shell struct {
	Command string
	Env     []string // the whole environment, such as os.Environ()
}

// Act implements [Actor]. When the command fails, the error is a [*Failure].
func (s Shell) Act(ctx context.Context, checkout job.Runner, turn Turn) (Reply, error) {
	j := newJob(turn, s.Env, "sh", "-c", s.Command)
	j.Logins = true // which agent it starts is not known
	logins := keepLogins(&j, lo.Values(preset.With(nil))...)
	w := &watch{idle: turn.Idle, read: func(line []byte) {
		if turn.Report == nil {
			return
		}
		if doing := oneLine(string(line)); doing != "" {
			turn.Report(Activity{Doing: doing})
		}
	}}
	result, why, err := w.run(ctx, checkout, j)
	reply := Reply{Output: result.Output, Blocked: Blocked(result.Output, turn.Prompt)}
	if err = errors.Join(err, logins.err()); err != nil || result.OK() {
		return reply, err
	}
	failure := failureOf(result, result.Output)
	if why == wentSilent {
		w.silence(failure)
	}
	return reply, failure
}
