//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/internal/cli"
	"github.com/recurve-go/recurve/internal/fleet/rig"
	"github.com/recurve-go/recurve/world/job"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"recurve-fleet": func() { os.Exit(run(os.Args[1:])) },
		"recurve": func() { // with results of its own
			lo.Must0(os.Setenv("RECURVE_HOME", os.Getenv("RECURVE_HOME")+"-local"))
			os.Exit(cli.Main(os.Args[1:]))
		},
	})
}

func TestRecurveLinksNothingOfTheFleet(t *testing.T) {
	linked := func(program string) string {
		return string(lo.Must(exec.Command("go", "list", "-deps", "github.com/recurve-go/recurve/cmd/"+program).Output()))
	}
	alone, withFleet := linked("recurve"), linked("recurve-fleet")
	for _, name := range []string{"go.temporal.io/", "gocloud.dev/", "github.com/aws/", "google.golang.org/grpc", "/internal/fleet"} {
		if strings.Contains(alone, name) || !strings.Contains(withFleet, name) {
			t.Errorf("only recurve-fleet may link %s, and it must", name)
		}
	}
}

// TestScript runs testdata/script. A script starts in $WORK/repo, with the archive's files there committed.
// TEMPORAL_ADDRESS is a free port until `server` starts one of the script's own.
func TestScript(t *testing.T) {
	_, noSandbox := job.NewSandbox(t.Context())
	if _, noServer := exec.LookPath("temporal"); noSandbox != nil || noServer != nil {
		t.Skip(noSandbox, noServer)
	}
	var caches map[string]string
	lo.Must0(json.Unmarshal(lo.Must(exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE").Output()), &caches))
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Cd, env.Values[machinesKey{}] = filepath.Join(env.WorkDir, "repo"), &machines{env: env, workers: map[string]*rig.Process{}}
			env.Vars = append(env.Vars, "HOME="+filepath.Join(env.WorkDir, "user"), "RECURVE_HOME="+filepath.Join(env.WorkDir, "home"), "USER=owner", "RECURVE_FLEET_PATIENCE=3m",
				"SOURCE="+lo.Must(filepath.Abs("../..")),
				"TEMPORAL_ADDRESS=127.0.0.1:"+rig.FreePort(), "GOCACHE="+caches["GOCACHE"], "GOMODCACHE="+caches["GOMODCACHE"], "GOPROXY=off", "GOTOOLCHAIN=local",
				"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com", "GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com")
			setUp := exec.Command("sh", "-ec", `mkdir "$HOME"; git init -q -b main; git add -A; git commit -qm start`)
			setUp.Dir, setUp.Env = env.Cd, env.Vars
			return setUp.Run()
		},
		Condition: func(string) (bool, error) {
			return exec.Command("python3", "-c", "import pytest, coverage").Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"server": command((*machines).startServer), "worker": command((*machines).startWorker),
			"crash": command((*machines).crash), "history": command((*machines).history),
			"running": running, "pick": pick,
		},
	})
}

type machinesKey struct{}

// machines are the server and the workers of one script.
type machines struct {
	env     *testscript.Env
	server  *rig.Server
	workers map[string]*rig.Process
}

func command(do func(*machines, *testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		do(ts.Value(machinesKey{}).(*machines), ts, args)
	}
}

// server: start it, or start it again.
func (m *machines) startServer(ts *testscript.TestScript, _ []string) {
	if m.server != nil {
		ts.Check(m.server.Start())
		return
	}
	server, err := rig.NewServer(ts.Getenv("WORK"))
	ts.Check(err)
	m.server = server
	ts.Defer(func() { server.Kill() })
	ts.Setenv("TEMPORAL_ADDRESS", server.Address)
}

// worker NAME [VARIABLE=VALUE...]
func (m *machines) startWorker(ts *testscript.TestScript, args []string) {
	cmd := exec.Command("recurve-fleet", "worker", "--slots=2", "--name="+args[0])
	cmd.Env = slices.Concat(m.env.Vars, []string{"TEMPORAL_ADDRESS=" + m.server.Address, "USER=" + args[0]}, args[1:])
	worker, err := rig.Start(cmd, ts.Getenv("WORK"), " works for ")
	ts.Check(err)
	m.workers[args[0]] = worker
	ts.Defer(worker.Stop)
}

// crash server|NAME
func (m *machines) crash(_ *testscript.TestScript, args []string) {
	lo.ValueOr(m.workers, args[0], m.server.Process).Kill()
}

// history: print all that the server has recorded.
func (m *machines) history(ts *testscript.TestScript, _ []string) {
	all, err := m.server.Histories(context.Background(), "")
	ts.Check(err)
	for _, h := range all {
		_, _ = ts.Stdout().Write(bytes.ToValidUTF8(lo.Must(h.Marshal()), []byte(" ")))
	}
}

// [!] running START [WORD...]: wait until there is, or is not, such a process.
func running(ts *testscript.TestScript, none bool, args []string) {
	if !rig.Await(func() bool { return rig.Running(args[0], args[1:]...) == 0 == none }) {
		ts.Fatalf("waited in vain")
	}
}

// pick PATH FILE: keep a part of the JSON on stdout.
func pick(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(gjson.Get(ts.ReadFile("stdout"), args[0]+"|@pretty:{\"width\":200}").Raw), 0o644))
}
