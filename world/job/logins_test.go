package job_test

import (
	"os"
	"testing"

	"github.com/recurve-go/recurve/world/job"
)

func TestAnAgentSeesOnlyItsOwnLogin(t *testing.T) {
	home, moved := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CODEX_HOME", moved)
	write(t, home+"/.claude/login", "claude ")
	write(t, home+"/.claude.json", "account ")
	write(t, moved+"/login", "codex ")
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		for want, paths := range map[string][]string{"": nil, "claude account ": {home + "/.claude", home + "/.claude.json"}, "codex ": {moved}} {
			j := shell(t, "cat ~/.claude/login ~/.claude.json "+moved+"/login 2>/dev/null")
			j.Login.Paths = paths
			if got := run(t, r, j).Output; got != want {
				t.Errorf("with %v it saw %q, want %q", paths, got, want)
			}
		}
	})
}

func TestALoginIsHandedOverAndNeverWritten(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"/.codex/login", "/.ssh/id", "/.other/login"} {
		write(t, home+name, "old")
	}
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		for _, c := range []struct{ folder, script, want string }{
			{"/.codex", "printf new >login; touch hook", "new"},
			{"/.codex", "printf moved >next; mv next login; kill -9 $$", "moved"},
			{"/.codex", "cat login", ""},
			{"/.codex", "rm login", ""},
			{"/.codex", "ln -sf ~/.ssh/id login", ""},
			{"/.codex", "rm login; mkfifo login", ""},
			{"/.other", "printf new >login", ""}, // checks can read this one
		} {
			var got string
			j := shell(t, "cd "+home+c.folder+"; "+c.script)
			file := home + c.folder + "/login"
			j.Login = job.Login{Paths: []string{home + c.folder}, Written: map[string]func([]byte){file: func(content []byte) { got = string(content) }}}
			result := run(t, r, j)
			entries, _ := os.ReadDir(home + c.folder)
			if real, _ := os.ReadFile(file); got != c.want || string(real) != "old" || len(entries) != 1 {
				t.Errorf("%s: handed over %q, want %q; the user has %q among %v; %s", c.script, got, c.want, real, entries, result.Output)
			}
		}
	})
}
