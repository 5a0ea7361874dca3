// Package tape records the output of a job that runs elsewhere, with its times, and replays it to the job's watcher.
package tape

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// Max is how much of a watched job's output can travel.
const Max = 64 << 20

// A Tape is all the output of a job that has a [job.Pace], with its times.
type Tape struct {
	Frames   []Frame
	Overflow bool // the rest is missing
}

// A Frame is what a job printed at one moment.
type Frame struct {
	At   time.Duration
	Data []byte
}

var errStalled = errors.New("the job fell behind its pace")

// Record runs a job without its watcher, and ends it once that watcher is sure to have.
// It tells failed of each test that fails, or of "" for a job that fails and names none.
func Record(ctx context.Context, r job.Runner, j job.Job, failed func(test string)) (job.Result, Tape, error) {
	if j.Pace == nil {
		result, err := r.Run(ctx, j)
		if err == nil && !result.OK() {
			failed("")
		}
		return result, Tape{}, err
	}
	paced, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	rec := &recorder{pace: j.Pace, failed: failed, timer: time.AfterFunc(time.Hour, func() { stop(errStalled) })}
	defer rec.timer.Stop()
	j.Watch, j.Started = rec, rec.begin
	result, err := r.Run(paced, j)
	if ctx.Err() == nil && errors.Is(context.Cause(paced), errStalled) {
		result.Duration, err = time.Since(rec.start), nil
	} else if err == nil && !result.OK() && !rec.named {
		failed("")
	}
	return result, rec.Tape, err
}

type recorder struct {
	Tape
	pace   *job.Pace
	failed func(string)
	timer  *time.Timer

	mu    sync.Mutex
	start time.Time
	size  int
	lines text.Lines
	named bool // a test has failed
}

func (r *recorder) begin() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start = time.Now()
	r.allow(r.pace.Within)
}

// allow leaves a margin, so that in a replay the watcher's own alarm comes first.
func (r *recorder) allow(d time.Duration) { r.timer.Reset(d + 20*time.Millisecond) }

func (r *recorder) Write(data []byte) (int, error) {
	const longestLine = 4 << 20
	r.mu.Lock()
	defer r.mu.Unlock()
	r.size += len(data)
	if r.Overflow = r.size > Max; !r.Overflow {
		r.Frames = append(r.Frames, Frame{time.Since(r.start), bytes.Clone(data)})
	}
	r.lines.Feed(data, text.Past(longestLine), r.take)
	return len(data), nil
}

func (r *recorder) take(line []byte) {
	step, ok := lo.Find(r.pace.Steps, func(s job.Step) bool { return s.Line.Match(line) })
	if !ok {
		return
	}
	r.allow(lo.ValueOr(step.Sooner, string(bytes.Join(step.Line.FindSubmatch(line)[1:], []byte(" "))), step.Within))
	if match := r.pace.Failure.FindSubmatch(line); match != nil {
		r.named = true
		r.failed(string(match[1]))
	}
}

// Replay shows the job's watcher what it would have seen had the job run here, on the tape's clock,
// so that no delay on the way can change a verdict. It stops where the watcher ends ctx.
func (t Tape) Replay(ctx context.Context, j job.Job, result job.Result) (job.Result, error) {
	if j.Pace == nil {
		return result, nil
	}
	start := time.Now()
	played := &clock{now: start}
	j.Pace.Clock = played
	j.Started()
	for _, frame := range append(t.Frames, Frame{At: result.Duration}) {
		for ctx.Err() == nil && played.step(start.Add(frame.At)) {
		}
		if ctx.Err() != nil {
			const killed = 128 + 9
			return job.Result{Exit: killed, TimedOut: true, Changed: result.Changed, Duration: played.Now().Sub(start), Worker: result.Worker, Address: result.Address}, ctx.Err()
		}
		_, _ = j.Watch.Write(frame.Data)
	}
	return result, nil
}
