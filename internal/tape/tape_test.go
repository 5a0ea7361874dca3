package tape_test

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/recurve-go/recurve/internal/tape"
	"github.com/recurve-go/recurve/world/job"
)

func TestRecordEndsAStalledJob(t *testing.T) {
	pace := &job.Pace{
		Within: time.Hour, Steps: []job.Step{{Line: regexp.MustCompile(`^(la)(st)`), Within: time.Hour, Sooner: map[string]time.Duration{"la st": time.Millisecond}}, {Line: regexp.MustCompile(`^FAIL`), Within: time.Hour}},
		Failure: regexp.MustCompile(`FAIL (\w+)`),
	}
	var failures []string
	j := job.Job{Tree: job.Tree{Dir: t.TempDir()}, Command: []string{"sh", "-c", "printf 'FAIL o'; printf 'ne\nlast\n'; sleep 600"}, Pace: pace}
	result, recorded, err := tape.Record(t.Context(), job.Plain{}, j, func(test string) { failures = append(failures, test) })
	if err != nil || !result.TimedOut || len(recorded.Frames) == 0 || !slices.Equal(failures, []string{"one"}) {
		t.Fatal(result, recorded, failures, err)
	}
}

func TestReplayKeepsTheTapesTime(t *testing.T) {
	recorded := tape.Tape{Frames: []tape.Frame{{At: time.Hour, Data: []byte("a")}, {At: 3 * time.Hour, Data: []byte("b")}}}
	for limit, want := range map[time.Duration]string{time.Minute: "", 2 * time.Hour: "a", 4 * time.Hour: "ab", 6 * time.Hour: "ab"} {
		ctx, stop := context.WithCancel(t.Context())
		var seen bytes.Buffer
		j := job.Job{Pace: &job.Pace{}, Watch: &seen}
		j.Started = func() { j.Pace.AfterFunc(time.Second, stop).Stop(); j.Pace.AfterFunc(limit, stop) }
		result, err := recorded.Replay(ctx, j, job.Result{Duration: 5 * time.Hour})
		late := limit < 5*time.Hour
		if seen.String() != want || result.TimedOut != late || errors.Is(err, context.Canceled) != late || result.Duration != min(limit, 5*time.Hour) {
			t.Errorf("with %s: saw %q, %+v, %v", limit, seen.String(), result, err)
		}
		stop()
	}
}
