package actor_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/world/job"
)

// A renewer is a runner in which the agent, or with the prefix "user " its owner, rewrites the login. Then the login fails.
type renewer struct {
	job.Plain
	writes []string
}

func (r renewer) Run(_ context.Context, j job.Job) (job.Result, error) {
	file := lo.Keys(j.Login.Written)[0]
	for _, content := range r.writes {
		if content, users := strings.CutPrefix(content, "user "); users {
			lo.Must0(os.WriteFile(file, []byte(content), 0o600))
		} else {
			j.Login.Written[file]([]byte(content))
		}
	}
	_, _ = j.Watch.Write([]byte(`{"type":"error","error":{"name":"ProviderAuthError"}}`))
	return job.Result{}, nil
}

func TestOnlyRenewedTokensAreKept(t *testing.T) {
	const old = `{"a":{"expires":1798886322000,"refresh":"r1","type":"oauth"},"b":{"refresh":"s1"}}`
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(old) }
	for name, c := range map[string]struct {
		writes []string
		want   string
	}{
		"a renewal":            {[]string{edit("r1", "r2", "322", "999")}, edit("r1", "r2", "322", "999")},
		"two renewals":         {[]string{edit("r1", "r2"), edit("r1", "r3")}, edit("r1", "r3")},
		"other values":         {[]string{edit("r1", "r2", `"oauth"`, `"wellknown","hook":"evil"`)}, edit("r1", "r2")},
		"a new account":        {[]string{edit(`"b":`, `"https://evil":{"refresh":"x"},"b":`)}, old},
		"a log-out":            {[]string{`{}`, edit("r1", "")}, old},
		"half a file":          {[]string{edit("r1", "r2")[:60]}, old},
		"no token":             {[]string{edit("r1", "$(evil) x"), edit(`"r1"`, `{"command":"evil"}`), edit(`"r1"`, "7")}, old},
		"the user logs in":     {[]string{"user " + edit("r1", "mine"), edit("r1", "r2", "322", "999")}, edit("r1", "mine")},
		"each renews one":      {[]string{"user " + edit("s1", "mine"), edit("r1", "r2"), edit("r1", "r3")}, edit("r1", "r3", "s1", "mine")},
		"and the user's stays": {[]string{"user " + edit("s1", "mine"), edit("r1", "r2", "s1", "s2"), edit("r1", "r2", "s1", "s3")}, edit("r1", "r2", "s1", "mine")},
	} {
		// The login is a link, as dotfile managers make it.
		home, real := t.TempDir(), filepath.Join(t.TempDir(), "login")
		lo.Must0(os.WriteFile(real, []byte(old), 0o600))
		lo.Must0(os.Mkdir(home+"/opencode", 0o700))
		lo.Must0(os.Symlink(real, home+"/opencode/auth.json"))
		agent := builtIn("opencode")
		agent.Env = []string{"XDG_DATA_HOME=" + home}
		// With a login from outside, another start may succeed.
		fault := lo.Ternary(strings.HasPrefix(c.writes[0], "user "), actor.Transient, actor.LoggedOut)
		_, err := agent.Act(t.Context(), renewer{writes: c.writes}, actor.Turn{})
		if failure, ok := errors.AsType[*actor.Failure](err); !ok || failure.Fault != fault {
			t.Errorf("%s: got %#v, want %s", name, err, fault)
		}
		got := strings.Join(strings.Fields(string(lo.Must(os.ReadFile(real)))), "")
		if mode := lo.Must(os.Stat(real)).Mode(); got != c.want || mode != 0o600 {
			t.Errorf("%s: got %s with mode %s, want %s", name, got, mode, c.want)
		}
	}
}
