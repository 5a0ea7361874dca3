package explore

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

func TestTargets(t *testing.T) {
	const unnamed, uncounted = "names no one fuzz target or rapid test", "f/tries holds no count"
	for _, c := range []struct{ test, tries, want string }{
		{"./calc FuzzA", "", "-test.fuzz=^FuzzA$ -test.fuzztime=50000x"},
		{"./calc TestA", "", "-test.run=^TestA$ -rapid.checks=2000 -rapid.seed=1"},
		{"./calc TestA", "1", "-rapid.checks=1 "},
		{"./calc TestA", "0", uncounted},
		{"./calc TestA", "99999999999999999999", uncounted},
		{"./calc ExampleA", "", unnamed},
		{"./calc Test.*", "", unnamed},
		{"./calc TestA/b", "", unnamed},
		{"./... TestA", "", unnamed},
		{"../calc TestA", "", unnamed},
		{"", "", "f/test: "},
	} {
		f := falsifier{dir: "f", files: claims.Files{testFile: []byte(c.test), patchFile: []byte("--- a")}}
		if c.tries != "" {
			f.files[triesFile] = []byte(c.tries)
		}
		target, err := f.target()
		if got := lo.Ternary(err == nil, strings.Join(target.job(f, "binary", "f").Command, " "), fmt.Sprint(err)); !strings.Contains(got, c.want) {
			t.Errorf("%q with %q tries: got %s, want %s", c.test, c.tries, got, c.want)
		}
	}
}

// In the transcripts, ^ is the frame that the testing package puts before its own lines.
func TestEveryEndingOfATargetHasAnOutcome(t *testing.T) {
	const (
		passes = "^--- PASS: TestA (0.01s)\n"
		fails  = "^--- FAIL: TestA (0.01s)\n"
		runs   = "^=== RUN   TestA\n"
		tries  = runs + "    a_test.go:5: [rapid] OK, passed 20 tests (1ms)\n"
		finds  = runs + "    a_test.go:5: [rapid] failed after 3 tests: wrong\n"
		panics = runs + "    a_test.go:5: [rapid] panic after 3 tests: wrong\n    Traceback:\n        /tree/a_test.go:7 in m.TestA\n"
	)
	for _, c := range []struct {
		result job.Result
		want   string
	}{
		{job.Result{Output: tries + passes}, "SURVIVED 20 inputs"},
		{job.Result{Output: finds + fails, Exit: 1}, "KILLED TestA failed"},
		{job.Result{Output: panics + "        /tree/a.go:3 in m.A\n" + fails, Exit: 1}, "KILLED TestA failed"},
		{job.Result{Output: panics + fails, Exit: 1}, "BROKEN TestA panicked outside the code under test"},
		{job.Result{Output: panics + "        /tree/vendor/x/x.go:3 in x.X\n" + fails, Exit: 1}, "BROKEN TestA panicked outside the code under test"},
		{job.Result{Output: finds + fails, Exit: 1, TimedOut: true}, "BROKEN timed out after 0s"},
		{job.Result{Output: finds + fails, Exit: 137}, "BROKEN killed by signal 9"},
		{job.Result{Output: finds + fails, Exit: 2}, "BROKEN TestA crashed"},
		{job.Result{Output: finds, Exit: 1}, "BROKEN TestA crashed"},
		{job.Result{Output: finds + "fuzzing process hung or terminated unexpectedly\n" + fails, Exit: 1}, "BROKEN TestA crashed"},
		{job.Result{Output: tries}, "BROKEN TestA crashed"},
		{job.Result{Output: tries + passes, Exit: 1}, "BROKEN TestA crashed"},
		{job.Result{Output: "panic: at load\n", Exit: 2}, "BROKEN TestA crashed"},
		{job.Result{Output: runs + fails, Exit: 1}, "BROKEN TestA failed, but not on a generated input"},
		{job.Result{Output: runs + passes}, "BROKEN TestA tried no generated input"},
		{job.Result{Output: runs + "^--- SKIP: TestA (0.00s)\n"}, "BROKEN TestA was skipped"},
		{job.Result{Output: "^PASS\n"}, "BROKEN TestA was not found in calc"},
		{job.Result{Output: "flag provided but not defined: -rapid.checks\n", Exit: 2}, "BROKEN no test of its package uses rapid; write a fuzz target, a rapid test or a run.sh"},
	} {
		c.result.Output = strings.ReplaceAll(c.result.Output, "^", frame)
		if trial := lo.Must(parseTarget("./calc TestA")).judge(c.result, "/tree"); fmt.Sprint(trial.Outcome, " ", trial.Reason) != c.want {
			t.Errorf("%+v: got %+v, want %s", c.result, trial, c.want)
		}
	}
}

func TestAKillShowsItsInput(t *testing.T) {
	got := lo.Must(parseTarget(". FuzzA")).judge(job.Result{
		Exit: 1, Files: map[string][]byte{"0a1b": []byte("go test fuzz v1\nint(7)\n")},
		Output: frame + "=== RUN   FuzzA\n    --- FAIL: FuzzA (0.00s)\n        /tree/a_test.go:7: wrong\n\n" +
			"    Failing input written to testdata/fuzz/FuzzA/0a1b\n    To re-run:\n" + frame + "--- FAIL: FuzzA (0.02s)\n",
	}, "/tree")
	if want := (Trial{Killed, "FuzzA failed", "a_test.go:7: wrong\nThe input, as a file for testdata/fuzz/FuzzA:\ngo test fuzz v1\nint(7)"}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScriptThatRanOutOfTimeHasNotSurvived(t *testing.T) {
	if got := judgeScript(job.Result{Exit: 1, TimedOut: true}); got.Outcome != Faulted {
		t.Errorf("got %+v", got)
	}
}

func TestADecoyIsNotBlamedForAFaultOfTheMachine(t *testing.T) {
	repo := &world.Repo{Cache: filepath.Join(t.TempDir(), "gone")}
	if _, refusal, err := patched(t.Context(), repo, "", nil); err == nil || refusal != "" {
		t.Errorf("got %q, %v", refusal, err)
	}
}
