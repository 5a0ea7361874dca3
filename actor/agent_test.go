package actor_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/samber/lo"
	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/world/job"
)

// A player is a runner whose process prints a script, but for the lines `sleep D`, `exit N` and `hang`.
type player struct {
	job.Plain
	script  []string
	piece   int // the size of its writes; 0 for whole lines
	sandbox bool
	job     job.Job
}

func (p *player) Name() string { return lo.Ternary(p.sandbox, "a sandbox", job.NoSandbox) }

func (p *player) Run(ctx context.Context, j job.Job) (job.Result, error) {
	p.job = j
	limited, cancel := context.WithTimeout(ctx, lo.CoalesceOrEmpty(j.Limit, 1000*time.Hour))
	defer cancel()
	j.Started()
	for _, line := range p.script {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "exit":
			return job.Result{Exit: lo.Must(strconv.Atoi(rest))}, ctx.Err()
		case "sleep", "hang":
			select {
			case <-limited.Done():
				return job.Result{Exit: 137, TimedOut: true}, ctx.Err()
			case <-time.After(lo.Must(time.ParseDuration(lo.CoalesceOrEmpty(rest, "2000h")))):
			}
		default:
			for piece := range slices.Chunk([]byte(line+"\n"), lo.CoalesceOrEmpty(p.piece, len(line)+1)) {
				_, _ = j.Watch.Write(piece)
			}
		}
	}
	return job.Result{}, io.ErrUnexpectedEOF
}

func builtIn(name string) actor.Agent {
	return lo.Must(actor.NewAgent(name, nil, []string{"TZ=UTC", "HOME=/nowhere"}))
}

// outcome plays a turn, and says what came of it.
func outcome(t *testing.T, a actor.Actor, p *player, turn actor.Turn) string {
	start := time.Now()
	reply, err := a.Act(t.Context(), p, turn)
	parts := []string{"ok", reply.Usage.String(), fmt.Sprintf("said %q", reply.Output)}
	if failure, ok := errors.AsType[*actor.Failure](err); ok {
		parts = []string{string(failure.Fault) + lo.Ternary(failure.Reset.IsZero(), "", failure.Reset.UTC().Format(" until Jan 2 15:04:05")), parts[1]}
	} else if err != nil {
		return err.Error()
	}
	if reply.Blocked != "" {
		parts[0] = "blocked: " + reply.Blocked
	}
	if took := time.Since(start); took > 0 {
		parts = append(parts, "after "+took.String())
	}
	return strings.Join(parts, "; ")
}

func TestPresetsReadTheirAgents(t *testing.T) {
	turn := actor.Turn{Prompt: `{"status": "blocked", "reason": "in the prompt"}`, Budget: actor.Usage{Tokens: 100_000, Dollars: 1}}
	for _, name := range preset.With(nil).Names() {
		for _, file := range lo.Must(txtar.ParseFile("testdata/" + name + ".txtar")).Files {
			lines := strings.Split(strings.TrimSpace(string(file.Data)), "\n")
			synctest.Test(t, func(t *testing.T) {
				if got := outcome(t, builtIn(name), &player{script: lines[1:], piece: 7}, turn); got != lines[0] {
					t.Errorf("%s: %s:\n got %s\nwant %s", name, file.Name, got, lines[0])
				}
			})
		}
	}
}

func TestTimers(t *testing.T) {
	chatter := slices.Repeat([]string{"sleep 4m", "working"}, 30)
	for name, c := range map[string]struct {
		agent  actor.Actor
		turn   actor.Turn
		script []string
		want   string
	}{
		"a shell command may be silent": {actor.Shell{}, actor.Turn{}, []string{"sleep 5h", "exit 0"}, `ok; 0 tokens; said ""; after 5h0m0s`},
		"unless it is told not to":      {actor.Shell{}, actor.Turn{Idle: 5 * time.Minute}, slices.Concat(chatter[:4], []string{"hang"}), "silent; 0 tokens; after 13m0s"},
		"a preset's idle time is set":   {builtIn("codex"), actor.Turn{Idle: 3 * time.Minute}, chatter, "silent; 0 tokens; after 3m0s"},
		"chatter ends at the limit":     {builtIn("codex"), actor.Turn{Idle: 5 * time.Minute, Limit: 61 * time.Minute}, chatter, "timed-out; 0 tokens; after 1h1m0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := outcome(t, c.agent, &player{script: c.script}, c.turn); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		})
	}
}

func TestCommandLine(t *testing.T) {
	mine := lo.Must(actor.NewAgent("claude:opus", actor.Presets{"claude": {Extra: []string{"--effort", "high"}}}, builtIn("claude").Env))
	for _, c := range []struct {
		agent      actor.Agent
		turn       actor.Turn
		sandbox    bool
		ends, skip string
	}{
		{mine, actor.Turn{Budget: actor.Usage{Dollars: 1.231}}, true, "--dangerously-skip-permissions --model opus --max-budget-usd 1.24 --effort high", "--safe-mode"},
		{builtIn("claude"), actor.Turn{Role: actor.Prover}, false, "--tools Read,Grep,Glob --strict-mcp-config", "--dangerously"},
		{builtIn("codex"), actor.Turn{Role: actor.Prover}, false, "--sandbox read-only", "--dangerously"},
		{builtIn("codex"), actor.Turn{Role: actor.Prover}, true, "--dangerously-bypass-approvals-and-sandbox", "read-only"},
	} {
		p := &player{script: []string{"exit 0"}, sandbox: c.sandbox}
		c.turn.Prompt = strings.Repeat("long ", 1<<20)
		outcome(t, c.agent, p, c.turn)
		j := p.job
		if line := strings.Join(j.Command, " "); !strings.HasSuffix(line, c.ends) || strings.Contains(line, c.skip) || len(line) > 1000 || j.Stdin != c.turn.Prompt {
			t.Errorf("got %.1000s, want it to end in %s, with the prompt on stdin", line, c.ends)
		}
		if j.Logins || j.Tree.ReadOnly != (c.turn.Role == actor.Prover) || slices.Contains(j.Env, "IS_SANDBOX=1") != (c.sandbox && c.agent.Name == "claude") {
			t.Errorf("%s as %q: all logins %t, tree %+v, environment %v", c.agent.Name, c.turn.Role, j.Logins, j.Tree, j.Env)
		}
	}
}

func TestActivityIsSafeToPrint(t *testing.T) {
	var got []actor.Activity
	outcome(t, builtIn("claude"), &player{script: []string{
		`{"type":"assistant","message":{"id":"a","content":[{"name":"Bash","input":{"command":"go \u001b[2Jtest\n./..."}}],"usage":{"input_tokens":1000000}}}`,
		`{"type":"system"}`, "exit 0",
	}}, actor.Turn{Report: func(a actor.Activity) { got = append(got, a) }})
	if want := []actor.Activity{{Doing: "Bash go test ./...", Usage: actor.Usage{Tokens: 1e6, Dollars: 3}}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEndlessEventIsDropped(t *testing.T) {
	huge := `{"type":"user","content":"Not logged in` + strings.Repeat("x", 9<<20) + `"}`
	synctest.Test(t, func(t *testing.T) {
		if got := outcome(t, builtIn("claude"), &player{script: []string{huge, "exit 1"}, piece: 1 << 16}, actor.Turn{}); got != "failed; 0 tokens" {
			t.Errorf("got %.100s", got)
		}
	})
}

// Whatever the model says, and however its process then ends, that is no limit, outage or failed login.
func TestTalkIsNoFault(t *testing.T) {
	says := map[string]string{
		"claude":   `{"type":"assistant","message":{"content":[{"text":%q}]}}`,
		"codex":    `{"type":"item.completed","item":{"type":"agent_message","text":%q}}`,
		"gemini":   `{"type":"message","role":"assistant","content":%q}`,
		"opencode": `{"type":"text","part":{"text":%q}}`,
	}
	seeded.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"claude", "codex", "gemini", "opencode"}).Draw(r, "preset")
		real := rapid.SampledFrom(lo.Must(txtar.ParseFile("testdata/"+name+".txtar")).Files).Draw(r, "quoted")
		script := []string{fmt.Sprintf(says[name], "\n"+string(real.Data)), rapid.SampledFrom([]string{"exit 0", "exit 1", "exit 137"}).Draw(r, "end")}
		_, err := builtIn(name).Act(t.Context(), &player{script: script, piece: rapid.IntRange(1, 500).Draw(r, "piece")}, actor.Turn{})
		if failure, ok := errors.AsType[*actor.Failure](err); !ok || failure.Fault.Halts() {
			r.Fatalf("got %v", err)
		}
	})
}
