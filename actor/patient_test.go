package actor_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/world/job"
)

type actFunc func(actor.Turn) (actor.Reply, error)

func (f actFunc) Act(_ context.Context, _ job.Runner, turn actor.Turn) (actor.Reply, error) {
	return f(turn)
}

// scripted ends its calls as the words say, the last for good: ok, a fault, or FAULT@RESET. Each call spends 10 tokens.
func scripted(name, words string, log *[]string) actor.Actor {
	start, script := time.Now(), strings.Fields(words)
	if len(script) == 0 {
		return nil
	}
	return actFunc(func(actor.Turn) (actor.Reply, error) {
		*log = append(*log, fmt.Sprint(name, time.Since(start)))
		fault, reset, known := strings.Cut(script[0], "@")
		script = script[min(1, len(script)-1):]
		reply, failure := actor.Reply{Usage: actor.Usage{Tokens: 10}}, &actor.Failure{Fault: actor.Fault(fault)}
		if known {
			failure.Reset = start.Add(lo.Must(time.ParseDuration(reset)))
		}
		return reply, lo.Ternary[error](fault == "ok", nil, failure)
	})
}

func TestPatience(t *testing.T) {
	for name, c := range map[string]struct {
		agent, fallback string
		tokens          int64
		deadline        time.Duration
		calls           string
		want            actor.Fault
	}{
		"waits for a reset":          {agent: "limited@3h ok", calls: "a0s a3h0m30s"},
		"backs off":                  {agent: "transient limited transient ok", calls: "a0s a15s a45s a1m45s"},
		"a reset that has passed":    {agent: "limited@-1m limited@-1m ok", calls: "a0s a15s a45s"},
		"an outage that lasts":       {agent: "transient", calls: "a0s a15s a45s a1m45s a3m45s a7m45s a15m45s a30m45s a45m45s a1h0m45s", want: actor.Transient},
		"a reset after the run":      {agent: "limited@3h", deadline: 2 * time.Hour, calls: "a0s", want: actor.Limited},
		"a reset next week":          {agent: "limited@100h", calls: "a0s", want: actor.Limited},
		"a limit that never ends":    {agent: "limited", deadline: 2 * time.Minute, calls: "a0s a15s a45s a1m45s", want: actor.Limited},
		"the fallback works at once": {agent: "limited@100h", fallback: "ok", calls: "a0s f0s"},
		"the first to be back":       {agent: "limited@3h ok", fallback: "limited@1h limited@5h", calls: "a0s f0s f1h0m30s a3h0m30s"},
		"a failed login halts":       {agent: "logged-out", fallback: "ok", calls: "a0s", want: actor.LoggedOut},
		"a failure costs the try":    {agent: "silent", fallback: "ok", calls: "a0s", want: actor.Silent},
		"retries share one budget":   {agent: "transient", tokens: 25, calls: "a0s a15s a45s", want: actor.OverBudget},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), lo.CoalesceOrEmpty(c.deadline, 1000*time.Hour))
			defer cancel()
			var calls []string
			patient := actor.Patient{Agent: scripted("a", c.agent, &calls), Fallback: scripted("f", c.fallback, &calls)}
			reply, err := patient.Act(ctx, nil, actor.Turn{Budget: actor.Usage{Tokens: c.tokens}})
			var fault actor.Fault
			if failure, ok := errors.AsType[*actor.Failure](err); ok {
				fault, err = failure.Fault, nil
			}
			if err != nil || fault != c.want || strings.Join(calls, " ") != c.calls || reply.Usage.Tokens != int64(10*len(calls)) {
				t.Errorf("%s: %q %v after %v, with %s; want %q after %s", name, fault, err, calls, reply.Usage, c.want, c.calls)
			}
		})
	}
}

func TestAWaitIsReportedAndEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Hour, cancel)
		var last actor.Activity
		start := time.Now()
		reply, err := actor.Patient{Agent: scripted("a", "limited@3h", new([]string))}.Act(ctx, nil, actor.Turn{Report: func(a actor.Activity) { last = a }})
		if !errors.Is(err, context.Canceled) || time.Since(start) != time.Hour || reply.Usage.Tokens != 10 {
			t.Errorf("%v after %s, with %s", err, time.Since(start), reply.Usage)
		}
		if last.Until.Sub(start) != 3*time.Hour+30*time.Second || last.Usage != reply.Usage {
			t.Errorf("it last reported %+v", last)
		}
	})
}

func TestARetryGetsWhatIsLeft(t *testing.T) {
	var second actor.Turn
	var reported actor.Usage
	fallback := actFunc(func(turn actor.Turn) (actor.Reply, error) {
		second = turn
		turn.Report(actor.Activity{Usage: actor.Usage{Tokens: 5}})
		return actor.Reply{}, nil
	})
	_, err := actor.Patient{Agent: scripted("a", "limited", new([]string)), Fallback: fallback}.Act(t.Context(), nil,
		actor.Turn{Prompt: "Do it.", Budget: actor.Usage{Tokens: 100}, Report: func(a actor.Activity) { reported = a.Usage }})
	if err != nil || second.Budget != (actor.Usage{Tokens: 90}) || reported.Tokens != 15 || !strings.HasPrefix(second.Prompt, "Do it.") || !strings.Contains(second.Prompt, "unfinished edits") {
		t.Errorf("%v; it got %+v, and reported %s", err, second, reported)
	}
}
