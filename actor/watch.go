package actor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// newJob is what every agent's process has in common.
func newJob(turn Turn, env []string, command ...string) job.Job {
	return job.Job{
		Tree: job.Tree{ReadOnly: turn.Role == Prover}, Command: command,
		Env:   append(slices.Clip(env), "RECURVE_ROLE="+string(turn.Role), "RECURVE_ITEM="+turn.Item, fmt.Sprint("RECURVE_CYCLE=", turn.Cycle)),
		Stdin: turn.Prompt, Limit: turn.Limit, Network: true,
	}
}

// A cut is why a process was ended from outside.
type cut string

const (
	wentSilent cut = "silent"
	overspent  cut = "overspent"
	lingered   cut = "lingered" // after its result
)

func (c cut) Error() string { return string(c) }

// maxLine bounds the memory that a turn takes. The rest of a longer line is dropped.
const maxLine = 8 << 20

// A watch hands a process's output over line by line, and ends the process when told to or when it falls silent.
type watch struct {
	idle time.Duration // 0 for no limit
	read func(line []byte)

	stop     context.CancelCauseFunc
	lines    text.Lines
	overlong bool // the start of this line has been read

	mu     sync.Mutex
	timer  *time.Timer
	ending bool // output no longer puts the timer back
}

// run returns why it cut the job short, if it did.
func (w *watch) run(ctx context.Context, checkout job.Runner, j job.Job) (job.Result, cut, error) {
	watched, stop := context.WithCancelCause(ctx)
	w.stop, j.Watch, j.Started = stop, w, w.heard
	result, err := checkout.Run(watched, j)
	why, wasCut := errors.AsType[cut](context.Cause(watched))
	stop(nil)
	w.lines.Flush(w.take)
	w.arm(0, "", true)
	if wasCut {
		result.TimedOut, err = false, ctx.Err()
	}
	return result, why, err
}

func (w *watch) heard() {
	w.mu.Lock()
	ending := w.ending
	w.mu.Unlock()
	if !ending {
		w.arm(w.idle, wentSilent, false)
	}
}

// arm replaces the timer. A wait of 0 leaves none.
func (w *watch) arm(wait time.Duration, why cut, ending bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ending = ending; w.timer != nil {
		w.timer.Stop()
	}
	if wait > 0 {
		w.timer = time.AfterFunc(wait, func() { w.stop(why) })
	}
}

func (w *watch) Write(p []byte) (int, error) {
	w.heard()
	w.lines.Feed(p, text.Past(maxLine), w.take)
	return len(p), nil
}

func (w *watch) take(line []byte) {
	if !w.overlong {
		w.read(bytes.TrimRight(line[:min(len(line), maxLine)], "\r\n"))
	}
	w.overlong = line[len(line)-1] != '\n'
}

// silence turns a failure into that of an agent whose idle timer ran out.
func (w *watch) silence(f *Failure) {
	f.Fault, f.Ending, f.Fix = Silent, "no output for "+w.idle.String(), "if it was only slow, raise limits.idle"
}

// oneLine makes an agent's words fit for [Activity.Doing].
func oneLine(words string) string {
	const longest = 160
	return lo.Ellipsis(text.Line(words[:min(len(words), 8*longest)]), longest)
}
