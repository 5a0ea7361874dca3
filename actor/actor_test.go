package actor_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/world/job"
)

// canned is a runner whose every job ends in the same way.
type canned struct {
	job.Plain
	result job.Result
	err    error
}

func (c canned) Run(context.Context, job.Job) (job.Result, error) { return c.result, c.err }

func TestShellGetsItsTurn(t *testing.T) {
	agent := actor.Shell{Command: `echo "$RECURVE_ROLE $RECURVE_ITEM $RECURVE_CYCLE"; cat`, Env: []string{"PATH=" + os.Getenv("PATH")}}
	t.Chdir(t.TempDir())
	prompt := "do it\n" + actor.BlockedExample
	reply, err := agent.Act(t.Context(), job.Plain{}, actor.Turn{Role: actor.Author, Item: "LIM-1", Cycle: 3, Prompt: prompt})
	if want := (actor.Reply{Output: "author LIM-1 3\n" + prompt}); err != nil || reply != want {
		t.Errorf("got %+v, %v; want %+v", reply, err, want)
	}
}

func TestPromptMayBeLongerThanAnArgument(t *testing.T) {
	env := []string{"PATH=" + os.Getenv("PATH")}
	counter := preset.Preset{Program: "wc", Args: []string{"-c"}, Events: []preset.Rule{{Line: `(?P<n>\d+)`, Text: "n"}}}
	t.Chdir(t.TempDir())
	for _, agent := range []actor.Actor{actor.Shell{Command: "wc -c", Env: env}, lo.Must(actor.NewAgent("wc", actor.Presets{"wc": counter}, env))} {
		reply, err := agent.Act(t.Context(), job.Plain{}, actor.Turn{Prompt: strings.Repeat("x", 4_000_000)})
		if err != nil || strings.TrimSpace(reply.Output) != "4000000" {
			t.Errorf("%T read %q bytes: %v", agent, reply.Output, err)
		}
	}
}

func TestFailuresAreTyped(t *testing.T) {
	for _, c := range []struct {
		result job.Result
		want   actor.Fault
	}{
		{job.Result{Exit: 1}, actor.Failed},
		{job.Result{Exit: 255}, actor.Failed},
		{job.Result{Exit: 126}, actor.Unstartable},
		{job.Result{Exit: 127}, actor.Unstartable},
		{job.Result{Exit: 139}, actor.Crashed},
		{job.Result{Exit: 137, TimedOut: true}, actor.TimedOut},
		{job.Result{TimedOut: true}, actor.TimedOut},
	} {
		c.result.Output = strings.Repeat("chatter\n", 1000) + "last words\n"
		_, err := actor.Shell{}.Act(t.Context(), canned{result: c.result}, actor.Turn{})
		failure, ok := errors.AsType[*actor.Failure](err)
		if !ok || failure.Fault != c.want || !strings.HasSuffix(err.Error(), "last words") || len(err.Error()) > 1000 {
			t.Errorf("exit %d: got %#v, want %s with its last words", c.result.Exit, err, c.want)
		}
	}
	if _, err := (actor.Shell{}).Act(t.Context(), canned{err: context.Canceled}, actor.Turn{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the runner's own error became %v", err)
	}
}

func blockedBy(output, prompt string) string {
	reply, _ := actor.Shell{}.Act(context.Background(), canned{result: job.Result{Output: output}}, actor.Turn{Prompt: prompt})
	return reply.Blocked
}

func TestBlocked(t *testing.T) {
	const reply = `{"status": "blocked", "reason": "the test is wrong"}`
	for output, want := range map[string]string{
		reply:                                   "the test is wrong",
		"```json\r\n" + reply + "\r\n```\r\n":   "the test is wrong",
		"`" + reply + "`\nbye":                  "the test is wrong",
		reply + "\n" + actor.BlockedExample:     "the test is wrong",
		`{"status": "BLOCKED"}`:                 "no reason was given",
		`{"status": "done"}`:                    "",
		"I could say " + reply:                  "",
		reply + strings.Repeat("\nworking", 20): "",
		strings.NewReplacer(`": `, `":`, `", `, `",`).Replace(actor.BlockedExample): "",
	} {
		if got := blockedBy(output, actor.BlockedExample); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestEchoIsNoReply(t *testing.T) {
	lines := rapid.SliceOf(rapid.SampledFrom([]string{
		"words", "", actor.BlockedExample, `    {"status":"blocked","reason":"a test printed this"}`, "`{\"status\":\"blocked\"}`",
	}))
	seeded.Check(t, func(t *rapid.T) {
		prompt := lines.Draw(t, "prompt")
		echo := strings.Join(prompt[:rapid.IntRange(0, len(prompt)).Draw(t, "end")], rapid.SampledFrom([]string{"\n", "\r\n", "\n\t"}).Draw(t, "line end"))
		if got := blockedBy(echo, strings.Join(prompt, "\n")); got != "" {
			t.Fatalf("an echo blocks with %q", got)
		}
	})
}
