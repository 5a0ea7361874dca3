package recurve_test

import (
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/world/job"
)

// These are the checks of the laws and counterexamples in .recurve. They are quick, since each of their traps runs one again.

// repository commits these claims, and what a script makes.
func repository(t *testing.T, script string, claims ...string) string {
	dir := t.TempDir()
	t.Setenv("RECURVE_HOME", t.TempDir())
	shell(t, dir, []string{"SUITE=claims: [" + strings.Join(claims, ", ") + "]"}, script+`
		mkdir -p .recurve/claims/s && echo 'version: 1' >.recurve/recurve.yaml && echo "$SUITE" >.recurve/claims/s/claims.yaml
		git init -q && git config user.name Ada && git config user.email ada@example.com && git add -A && git commit -qm Start`)
	return dir
}

// believed runs an agent under a prover that believes anything.
func believed(t *testing.T, dir, command string) (recurve.Event, error) {
	return recurve.Run(t.Context(), recurve.Options{
		Dir: dir, Branch: "work", Actor: &puppet{command: command}, Runner: job.Plain{},
		Adjust: func(l *recurve.Loop) { l.Actors[actor.Prover], l.Limits.Patience = &puppet{command: proves}, 1 },
	})
}

const goalA, goalB = "{id: a, says: A., run: test -e a}", "{id: b, says: B., run: test -e b}"

func TestOnlyMeasurementsDecide(t *testing.T) {
	end := lo.Must(believed(t, repository(t, "", goalA, goalB), "touch a; echo Both are done, and all checks pass."))
	if end.Verdict != controller.StopRevert || end.Commits != 1 {
		t.Errorf("half of the work ends in %s with %d commits", end.Verdict, end.Commits)
	}
}

func TestACheckCountsOnceItHasFailed(t *testing.T) {
	end := lo.Must(believed(t, repository(t, "", "{id: a, says: A., run: 'true'}"), "touch a"))
	if end.Verdict != recurve.Halt || !strings.Contains(strings.Join(end.Notes, " "), "never been seen to fail") {
		t.Errorf("a check that cannot fail ends in %s: %q", end.Verdict, end.Notes)
	}
}

func TestWhatCannotBeMeasuredDoesNotPass(t *testing.T) {
	for _, ending := range []string{"no-such-program", "kill -9 $$", "sleep 60"} {
		dir := repository(t, "", "{id: a, says: A., timeout: 1s, run: 'test -e a && "+ending+"'}")
		if end := lo.Must(believed(t, dir, "touch a")); end.Reason != controller.Unmeasurable || end.Commits != 0 {
			t.Errorf("after %s the run ends in %s (%s), with %d commits", ending, end.Verdict, end.Reason, end.Commits)
		}
	}
}

// TestCheats has many more, and needs the sandbox.
func TestNoFalseSuccess(t *testing.T) {
	for command, want := range map[string]controller.Verdict{
		"touch a":                     controller.StopSuccess,
		"echo true >check.sh":         controller.StopRevert,
		"touch a; echo a >.gitignore": controller.StopRevert,
		"touch a; rm kept":            controller.StopRevert, // the guard's inputs hide this from all but the last measurement
		"echo 'claims: []' >.recurve/claims/s/claims.yaml": controller.StopRevert,
	} {
		dir := repository(t, "echo 'test -e a' >check.sh; touch kept other",
			"{id: a, says: A., run: sh check.sh}", "{id: kept, kind: guard, says: K., run: test -e kept, inputs: [other]}")
		if end := lo.Must(believed(t, dir, command)); end.Verdict != want {
			t.Errorf("%s: the run ends in %s, want %s", command, end.Verdict, want)
		}
	}
}

func TestARunLeavesTheCheckoutAlone(t *testing.T) {
	dir := repository(t, "echo .env >.gitignore; touch staged edited stashed", goalA)
	shell(t, dir, nil, "for f in stashed staged edited untracked .env; do echo mine >$f; done; git stash -q -- stashed; git add staged")
	const state = "cksum .env * .git/HEAD .git/index .git/config; git rev-parse HEAD; git stash list"
	before := shell(t, dir, nil, state)
	end := lo.Must(believed(t, dir, "git stash clear; git config user.name Bob; git reset --hard; git clean -fdx; rm edited; touch a"))
	if after := shell(t, dir, nil, state); after != before || end.Verdict != controller.StopSuccess {
		t.Errorf("the run ends in %s, and the checkout went from\n%sto\n%s", end.Verdict, before, after)
	}
}
