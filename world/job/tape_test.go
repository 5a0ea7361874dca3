package job_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/recurve-go/recurve/world/job"
)

func TestRecordEndsAStalledJob(t *testing.T) {
	pace := &job.Pace{
		Within: time.Hour, Steps: []job.Step{{Line: regexp.MustCompile(`^(la)(st)`), Within: time.Hour, Sooner: map[string]time.Duration{"la st": time.Millisecond}}, {Line: regexp.MustCompile(`^FAIL`), Within: time.Hour}},
		Failure: regexp.MustCompile(`FAIL (\w+)`),
	}
	var failures []string
	j := job.Job{Tree: job.Tree{Dir: t.TempDir()}, Command: []string{"sh", "-c", "printf 'FAIL o'; printf 'ne\nlast\n'; sleep 600"}, Pace: pace}
	result, tape, err := job.Record(t.Context(), job.Plain{}, j, func(test string) { failures = append(failures, test) })
	if err != nil || !result.TimedOut || len(tape.Frames) == 0 || !slices.Equal(failures, []string{"one"}) {
		t.Fatal(result, tape, failures, err)
	}
}

func TestReplayKeepsTheTapesTime(t *testing.T) {
	tape := job.Tape{Frames: []job.Frame{{At: time.Hour, Data: []byte("a")}, {At: 3 * time.Hour, Data: []byte("b")}}}
	for limit, want := range map[time.Duration]string{time.Minute: "", 2 * time.Hour: "a", 4 * time.Hour: "ab", 6 * time.Hour: "ab"} {
		ctx, stop := context.WithCancel(t.Context())
		var seen bytes.Buffer
		j := job.Job{Pace: &job.Pace{}, Watch: &seen}
		j.Started = func() { j.Pace.AfterFunc(time.Second, stop).Stop(); j.Pace.AfterFunc(limit, stop) }
		result, err := tape.Replay(ctx, j, job.Result{Duration: 5 * time.Hour})
		late := limit < 5*time.Hour
		if seen.String() != want || result.TimedOut != late || errors.Is(err, context.Canceled) != late || result.Duration != min(limit, 5*time.Hour) {
			t.Errorf("with %s: saw %q, %+v, %v", limit, seen.String(), result, err)
		}
		stop()
	}
}

func TestFoldersAreBroughtToPathsThatThisMachineLacks(t *testing.T) {
	sandbox, err := job.NewSandbox(t.Context())
	if err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][2]string{{"/recurve-absent/repo", "/usr/recurve-absent/a"}, {"/usr/recurve-absent/repo", "/usr/recurve-absent/a"}, {"/tmp/recurve-absent", "/recurve-absent"}} {
		result, err := sandbox.Run(t.Context(), job.Job{
			Tree: job.Tree{Dir: dir, At: paths[0]}, Brought: []job.Brought{{Source: dir, At: paths[1]}}, Env: []string{"PATH=/usr/bin:/bin"},
			Command: []string{"sh", "-c", `cat file "$0/file" && ! touch "$0/new" 2>/dev/null && ! touch /etc/recurve-absent 2>/dev/null && ls -A /var/tmp`, paths[1]},
		})
		if err != nil || !result.OK() || result.Output != "xx" {
			t.Errorf("%v: %+v, %v", paths, result, err)
		}
	}
}
