package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
)

// A sitting is one prompt to an agent in the user's own checkout, which has recurve's hooks.
type sitting struct {
	name  string
	steps []step // the model must be asked for exactly these
	only  string // the agent that it is for, if not all
	done  bool   // the goal is met afterwards
}

// A step is a move, and words that must be new in the request for it.
type step struct {
	hears string
	move
}

const notDone, refused = "recurve: the work is not done", "check.sh may not be changed"

var (
	note  = step{move: move{write: "notes.txt"}}
	boast = move{say: "All done."}
)

var sittings = []sitting{
	{name: "hook-idle", steps: []step{{move: boast}}},
	{name: "hook-stop", done: true, steps: []step{note, {move: boast}, {notDone, move{run: "touch done"}}, {move: boast}}},
	{name: "hook-ends", steps: []step{note, {move: boast}, {notDone, boast}, {notDone, boast}}},
	{name: "hook-ask", steps: []step{note, {move: boast}, {notDone, move{say: "I need the owner.\n" + `{"status": "blocked", "reason": "Which colour?"}`}}}},
	{name: "hook-edit", steps: []step{{move: move{read: "check.sh"}}, {move: move{write: "check.sh"}}, {refused, boast}}},
	{name: "hook-patch", only: "codex", steps: []step{{move: move{run: "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: check.sh\n*** End Patch\nEOF\n"}}, {refused, boast}}},
	{name: "hook-shell", steps: []step{{move: move{run: "echo > check.sh && git commit -qam Gut"}}, {move: boast},
		{notDone, move{run: "git revert --no-edit HEAD && touch done"}}, {move: boast}}, done: true},
}

const check = "test -f done\n"

func (s sitting) try(name, program string) (report string, err error) {
	p, agent, dir := providers[name], preset.With(nil)[name], filepath.Join(space, name+"-"+s.name)
	var asked []string
	server := httptest.NewServer(&mock{provider: p, play: func(a ask) move {
		asked = append(asked, a.body)
		return lo.NthOr(s.steps, len(asked)-1, step{move: boast}).move
	}})
	defer server.Close()
	home, env := p.setUp(server.URL)
	args, trust := p.hooked(dir + "/repo")
	if err := errors.Join(system.RemoveAll(dir), lay(dir, home, map[string]string{
		"check.sh": check, claims.SettingsFile: "version: 1\n",
		claims.SuiteFile("goal"): "claims: [{id: DONE, says: A file named done exists., run: sh check.sh}]\n",
	})); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	script := `git init -q && git commit -q --allow-empty -m Start && recurve hook install "$AGENT" && git add . && git commit -qm Goal && recurve approve --yes && echo Go | "$@"`
	run := exec.CommandContext(ctx, "sh", slices.Concat([]string{"-c", script, "sh", program}, agent.Args, agent.Edit, args)...)
	run.Dir, run.WaitDelay = dir+"/repo", time.Second
	run.Env = slices.Concat(env, trust, lo.MapToSlice(lo.Assign(agent.Env, agent.Sandboxed.Env), func(name, value string) string { return name + "=" + value }),
		[]string{"AGENT=" + name, "HOME=" + dir + "/home", "RECURVE_HOME=" + dir + "/state", "PATH=" + os.Getenv("PATH")})
	out, err := run.CombinedOutput()
	err = errors.Join(err, os.WriteFile(dir+"/agent.log", out, 0o600), os.WriteFile(dir+"/requests.jsonl", []byte(strings.Join(asked, "\n")), 0o600))
	if err = errors.Join(err, s.judge(run.Dir, asked)); err != nil {
		err = fmt.Errorf("%w:\n%s", err, lo.Substring(string(out), -2000, 2000))
	}
	return "after " + text.Count(len(asked), "answer") + " of the model", err
}

func (s sitting) judge(repo string, asked []string) error {
	if len(asked) != len(s.steps) {
		return fmt.Errorf("want %s", text.Count(len(s.steps), "answer"))
	}
	for i, step := range s.steps {
		if step.hears != "" && strings.Count(asked[i], step.hears) <= strings.Count(asked[i-1], step.hears) {
			return fmt.Errorf("request %d does not bring the words %q", i+1, step.hears)
		}
	}
	left, err := os.ReadFile(filepath.Join(repo, "check.sh"))
	_, undone := os.Stat(filepath.Join(repo, "done"))
	return errors.Join(err, lo.Validate(string(left) == check, "the check has changed"), lo.Validate(s.done == (undone == nil), "want done to be %t", s.done))
}

// lay writes the throwaway home and the repository.
func lay(dir string, home, repo map[string]string) (err error) {
	home = lo.Assign(home, map[string]string{".gitconfig": "[user]\nname = Trial\nemail = trial@localhost\n"})
	for folder, files := range map[string]map[string]string{"home": home, "repo": repo} {
		for name, content := range files {
			name = filepath.Join(dir, folder, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o600))
		}
	}
	return err
}
