package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/samber/lo"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/internal/cli"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world/job"
)

// extraFlags names the variable whose words go before the arguments of every recurve in a script.
const extraFlags = "SCRIPT_FLAGS"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"recurve": func() {
		os.Exit(cli.Main(append(strings.Fields(os.Getenv(extraFlags)), os.Args[1:]...)))
	}, "systemd-inhibit": stayAwake, "caffeinate": stayAwake})
}

// stayAwake stands in for the machine's own tool. It leaves its arguments in $WORK/awake while it runs.
func stayAwake() {
	note := filepath.Join(os.Getenv("WORK"), "awake")
	if os.Getenv("WORK") != "" && os.WriteFile(note, []byte(strings.Join(os.Args[1:], " ")), 0o644) == nil {
		defer os.Remove(note)
	}
	_, _ = io.Copy(os.Stdout, os.Stdin)
}

// TestScript runs testdata/script. A script starts in $WORK/repo, an empty git
// repository but for the archive's files under repo/. Its other files, such as
// agents, lie outside it in $WORK. Where no sandbox works, [sandbox] is false
// and recurve gets --no-sandbox.
func TestScript(t *testing.T) {
	params := scriptParams(t)
	params.Dir = filepath.Join("testdata", "script")
	testscript.Run(t, params)
}

func scriptParams(t *testing.T) testscript.Params {
	_, noSandbox := job.NewSandbox(context.Background())
	variables := append(goVariables(t),
		"GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
		"GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com",
		"GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com")
	// What `npm install` puts there is the node_modules of the scripts' JavaScript projects.
	packages, err := filepath.Abs("../../sense/internal/jstest/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	variables = append(variables, "PATH="+withoutAgents(t), "PACKAGES="+packages)
	if noSandbox != nil {
		variables = append(variables, extraFlags+"=--no-sandbox")
	}
	return testscript.Params{
		RequireUniqueNames: true,
		Setup:              func(env *testscript.Env) error { return setUp(env, variables) },
		Condition: func(name string) (bool, error) {
			if name == "npm" {
				_, err := os.Stat(filepath.Join(packages, "vitest"))
				return err == nil, nil
			}
			if name == "pytest" {
				return exec.Command("python3", "-c", "import pytest, coverage, setuptools, pip").Run() == nil, nil
			}
			if name != "sandbox" {
				return false, errors.New("unknown condition " + name)
			}
			return noSandbox == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit":     command(2, "exit CODE PROGRAM [ARG...]", exit),
			"mcp":      command(1, "mcp list|TOOL [JSON]", callTool),
			"database": command(2, "database FILE SQL", database),
			"fixture":  command(1, "fixture NAME...", fixture),
			"commit":   command(0, "commit [MESSAGE]", commit),
			"replay":   command(0, "replay", func(ts *testscript.TestScript, _ []string) { ts.Check(replay(ts.MkAbs(".git"))) }),
			"write":    command(1, "write FILE [LINE...]", write),
			"append":   command(2, "append FILE LINE...", appendLines),
			"replace":  command(3, "replace FILE OLD NEW", replace),
		},
	}
}

// goVariables shares the real caches, without which each script would build the standard library.
func goVariables(t *testing.T) []string {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE").Output()
	var caches map[string]string
	if err = errors.Join(err, json.Unmarshal(out, &caches)); err != nil {
		t.Fatal("go env:", err)
	}
	return []string{"GOCACHE=" + caches["GOCACHE"], "GOMODCACHE=" + caches["GOMODCACHE"], "GOPROXY=off", "GOTOOLCHAIN=local"}
}

func setUp(env *testscript.Env, variables []string) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Cd = filepath.Join(env.WorkDir, "repo")
	env.Vars = append(env.Vars, variables...)
	env.Setenv("HOME", home)
	env.Setenv("RECURVE_HOME", filepath.Join(env.WorkDir, "recurve-home"))
	git := exec.Command("git", "init", "--quiet", "--initial-branch=main", env.Cd)
	git.Env = env.Vars
	return errors.Join(os.MkdirAll(home, 0o755), git.Run())
}

func command(fewest int, usage string, do func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < fewest {
			ts.Fatalf("usage: %s", usage)
		}
		do(ts, args)
	}
}

// exit runs a program, which must end with exactly that code.
func exit(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = failure.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// fixture unpacks archives of testdata/fixture into the current folder. The script's own files win.
func fixture(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "fixture", name+".txtar"))
		ts.Check(err)
		for _, file := range archive.Files {
			if _, err := os.Lstat(ts.MkAbs(file.Name)); err != nil {
				writeFile(ts, file.Name, string(file.Data))
			}
		}
	}
}

func database(ts *testscript.TestScript, args []string) {
	db, err := sqlite3.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(errors.Join(db.Exec(args[1]), db.Close()))
}

// commit commits the whole work tree.
func commit(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", append(args, "Work")[0]))
}

// replay verifies a repository's evidence log, and holds the verdicts of every run in it to the controller.
func replay(gitDir string) error {
	history, err := evidence.Open(gitDir).Read()
	if err != nil || history.Damage != nil {
		return fmt.Errorf("the log is not sound: %w", cmp.Or(err, error(history.Damage)))
	}
	confirmed := 0
	for _, started := range history.Records.Named(evidence.RunStarted) {
		n, err := evidence.Replay(history.Records.Of(started.Run))
		if confirmed += n; err != nil {
			return err
		}
	}
	return lo.Validate(confirmed > 0, "the log holds no verdict")
}

func write(ts *testscript.TestScript, args []string) { writeFile(ts, args[0], lines(args[1:])) }

func appendLines(ts *testscript.TestScript, args []string) {
	writeFile(ts, args[0], ts.ReadFile(args[0])+lines(args[1:]))
}

// replace changes text that the file holds exactly once.
func replace(ts *testscript.TestScript, args []string) {
	content := ts.ReadFile(args[0])
	if n := strings.Count(content, args[1]); n != 1 {
		ts.Fatalf("%s holds %q %d times, want once", args[0], args[1], n)
	}
	writeFile(ts, args[0], strings.Replace(content, args[1], args[2], 1))
}

func lines(all []string) string { return strings.Join(append(all, ""), "\n") }

func writeFile(ts *testscript.TestScript, name, content string) {
	name = ts.MkAbs(name)
	ts.Check(os.MkdirAll(filepath.Dir(name), 0o755))
	ts.Check(os.WriteFile(name, []byte(content), 0o644))
}
