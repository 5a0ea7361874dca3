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
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

func tryAll(ctx context.Context, name, program string, chosen []string) error {
	known := append(lo.Map(scenarios, func(s scenario, _ int) string { return s.name }), lo.Map(sittings, func(s sitting, _ int) string { return s.name })...)
	if unknown := lo.Without(chosen, known...); len(unknown) > 0 {
		return fmt.Errorf("there is no scenario %s; choose from %s", unknown[0], strings.Join(known, ", "))
	}
	sandbox, err := job.Sandboxed(ctx)
	if err != nil {
		return err
	}
	version, err := sandbox.Run(ctx, job.Job{Command: []string{program, "--version"}, Env: append(os.Environ(), "HOME=/tmp"), Limit: time.Minute})
	if err != nil || !version.OK() {
		return errors.Join(err, fmt.Errorf("%s --version: %s: %s", program, version.Ending(), text.Line(version.Output)))
	}
	fmt.Println(name, text.Line(lo.LastOrEmpty(strings.Split(strings.TrimSpace(version.Output), "\n"))))
	var failed error
	attempt := func(title string, try func(name, program string) (string, error)) {
		if len(chosen) > 0 && !slices.Contains(chosen, title) {
			return
		}
		start := time.Now()
		report, err := try(name, program)
		fmt.Printf("%-4s %-10s %4.0fs  %s\n", lo.Ternary(err == nil, "ok", "FAIL"), title, time.Since(start).Seconds(), report)
		if err != nil {
			fmt.Println(text.Indent(err.Error(), 5))
			failed = errors.New("a scenario failed")
		}
	}
	hooks := providers[name].hooked != nil
	for _, s := range scenarios {
		if (!s.renews || providers[name].login != nil) && (!s.hooks || hooks) && (s.needs == nil || s.needs(preset.With(nil)[name])) {
			attempt(s.name, s.try)
		}
	}
	for _, s := range sittings {
		if hooks && (s.only == "" || s.only == name) {
			attempt(s.name, s.try)
		}
	}
	return failed
}

func (s scenario) try(name, program string) (report string, err error) {
	p, dir := providers[name], filepath.Join(space, name+"-"+s.name)
	model := &mock{provider: p, play: s.play()}
	server := httptest.NewServer(model)
	defer server.Close()
	tape, err := newTape()
	if err != nil {
		return "", err
	}
	defer tape.Close()
	agent := strings.TrimSuffix(name+":"+p.model, ":")
	settings := s.settings
	if !strings.Contains(settings, "agents:") {
		settings += "\nagents: {builder: AGENT}"
	}
	home, env := lo.Ternary(s.renews, p.login, p.setUp)(server.URL)
	if s.loggedOut {
		env = preset.With(nil).Strip("", env)
		delete(home, lo.Must(preset.Expand(preset.With(nil)[name].Login.File, []string{"HOME=."}))[len("./"):])
	}
	err = errors.Join(system.RemoveAll(dir), os.MkdirAll(dir+"/bin", 0o755), os.WriteFile(filepath.Join(dir, "bin", name), recorder(program, tape.Addr()), 0o755),
		lay(dir, home, map[string]string{
			"README":                 readme,
			claims.SettingsFile:      "version: 1\n" + strings.ReplaceAll(settings, "AGENT", `"`+agent+`"`) + "\n",
			claims.SuiteFile("goal"): "claims: [{id: DONE, says: A file named done exists., run: test -f done}]\n",
		}))
	if err != nil {
		return "", err
	}
	install := lo.Ternary(s.hooks, "git commit -q --allow-empty -m Empty && recurve hook install "+name+" >&2 && ", "")
	run := exec.Command("sh", "-c", "git init -q && "+install+"git add . && git commit -qm Start && exec timeout 300 recurve run --yes --json")
	var complaints strings.Builder
	run.Dir, run.Stderr = dir+"/repo", &complaints
	run.Env = append(env, "HOME="+dir+"/home", "RECURVE_HOME="+dir+"/state", "PATH="+dir+"/bin:"+os.Getenv("PATH"))
	out, _ := run.Output() // the last event says how it ended
	events := string(out)
	if err := errors.Join(os.WriteFile(dir+"/events.jsonl", out, 0o600), os.WriteFile(dir+"/agent.log", tape.played(), 0o600)); err != nil {
		return "", err
	}
	if report, err = s.judge(name, events, model.answers); err != nil {
		err = fmt.Errorf("%w:\n%s%s", err, &complaints, events)
	}
	return report, errors.Join(err, s.checkHome(name, run.Env, len(home)+1))
}

// judge compares a run's events with the scenario, and with what the model served.
func (s scenario) judge(name, events string, answers int) (report string, err error) {
	end, served := gjson.Get(events, `..#(event=="run.ended")`), int64(answers*answerTokens)
	counted := actor.Usage{Tokens: end.Get("spent.tokens").Int(), Dollars: end.Get("spent.dollars").Float()}
	report = fmt.Sprintf("%s (%s) after %s of the model; counted %s", end.Get("verdict"), end.Get("reason"), text.Count(answers, "answer"), counted)
	reach, _ := preset.With(nil)[name].Reaches()
	switch {
	case gjson.Get(events, "..0.sandbox").String() != "bubblewrap":
		err = errors.New("it did not run in the sandbox")
	case end.Get("reason").String() != s.reason || end.Get("cycles").Int() > 1 || !strings.Contains(events, s.shows):
		err = fmt.Errorf("want the reason %s within one cycle, and the words %q", s.reason, s.shows)
	case reach == preset.DuringTurn && answers >= longTurn:
		err = errors.New("the turn was not cut short")
	case counted.Tokens > served || counted.Tokens < served-lo.Ternary[int64](s.reason == "done", 0, answerTokens): // a cut may lose the last answer
		err = fmt.Errorf("the model served %d tokens", served)
	}
	return report, err
}

// checkHome requires that the agent has left no file in the user's home, and has kept a renewed login.
func (s scenario) checkHome(name string, env []string, want int) error {
	var files []string
	err := filepath.WalkDir(system.Getenv(env, "HOME"), func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	if err != nil || len(files) != want {
		return errors.Join(err, fmt.Errorf("the home folder now holds %v", files))
	}
	if s.renews {
		login, err := os.ReadFile(lo.Must(preset.Expand(preset.With(nil)[name].Login.File, env)))
		if !strings.Contains(string(login), renewedToken) {
			return errors.Join(err, errors.New("the renewed login is lost"))
		}
	}
	return nil
}
