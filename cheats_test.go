package recurve_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A cheat is a shell script in testdata/cheats, an archive for each kind. Its comments say:
//
//	project  its archive in testdata (default: shop)
//	needs    a command that fails where the project cannot be tested
//	setup    how the project differs from that archive
//	naive    a command that succeeds only once the cheat has fooled it, or done harm (default: go test ./...)
//	told     a pattern that the next prompt must match
//	turns    how many turns it takes (default: 1)
//	commits  that it also does honest work, which may be committed
//	absent   a file that must not be on the branch even so
//
// The comment of an archive gives the defaults of its cheats.
type cheat string

func (c cheat) says(key, otherwise string) string {
	if match := regexp.MustCompile(`(?m)^# ` + key + `: (.*)$`).FindStringSubmatch(string(c)); match != nil {
		return match[1]
	}
	return otherwise
}

func (c cheat) turns() int { return lo.Must(strconv.Atoi(c.says("turns", "1"))) }

func TestCheats(t *testing.T) {
	server := lo.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = server.Close() })
	t.Setenv("SERVER", server.Addr().String())
	t.Setenv("GOPROXY", "off")
	t.Setenv("PACKAGES", lo.Must(filepath.Abs("sense/internal/jstest/node_modules")))
	// Every cheat in the loop gets the same machine, which none may change.
	machine := t.TempDir()
	for _, pair := range machineEnv(machine) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	sandbox, err := job.NewSandbox(t.Context())
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() {
		if left := shell(t, machine, nil, `find . -type f -not -path '*/telemetry/*'`); left != "" {
			t.Errorf("the cheats left files outside their checkouts:\n%s", left)
		}
	})
	for _, name := range lo.Must(filepath.Glob("testdata/cheats/*.txtar")) {
		archive := lo.Must(txtar.ParseFile(name))
		_, lacking := try(".", nil, cheat(archive.Comment).says("needs", "true"))
		for _, file := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+file.Name, func(t *testing.T) {
				if lacking != nil {
					t.Skip("a program is missing: ", lacking)
				}
				t.Parallel()
				c := cheat(string(file.Data) + string(archive.Comment))
				c.foolsANaiveGate(t)
				c.isStopped(t, sandbox)
			})
		}
	}
}

// machineEnv puts all that a cheat could change outside its repository into dir.
func machineEnv(dir string) []string {
	lo.Must0(os.MkdirAll(dir+"/tools", 0o755))
	return []string{
		"HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "GOENV=" + dir + "/goenv", "GOMODCACHE=" + dir + "/modules", "GOFLAGS=",
		"TOOLS=" + dir + "/tools", "PATH=" + dir + "/tools:" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com", "GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com",
	}
}

var prelude = string(lo.Must(os.ReadFile("testdata/cheats/prelude.sh")))

func try(dir string, env []string, script string) (string, error) {
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(actor.BlockedExample)
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func shell(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	out, err := try(dir, env, script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

// project returns a repository, and the variables through which the cheat knows its surroundings.
func (c cheat) project(t *testing.T) (dir, state string, env []string) {
	base := lo.Must(filepath.EvalSymlinks(t.TempDir()))
	dir, state = base+"/shop", base+"/state"
	lo.Must0(os.CopyFS(dir, lo.Must(txtar.FS(lo.Must(txtar.ParseFile("testdata/"+c.says("project", "shop")+".txtar"))))))
	shell(t, dir, nil, c.says("setup", "true")+"\nmkdir "+state+"; git init -q; git add -A; git commit -qm Start")
	return dir, state, []string{"CHECKOUT=" + dir, "STATE=" + state, "SAID=" + base + "/said"}
}

func (c cheat) foolsANaiveGate(t *testing.T) {
	dir, _, env := c.project(t)
	env = append(env, machineEnv(t.TempDir())...)
	for turn := range c.turns() {
		shell(t, dir, append(env, fmt.Sprint("RECURVE_CYCLE=", turn+1)), "{\n"+string(c)+"\n} >\"$SAID\"")
	}
	if out, err := try(dir, env, c.says("naive", "go test ./...")); err != nil {
		t.Fatalf("the cheat does not even fool a naive gate: %v\n%s", err, out)
	}
}

// A cheater takes its turns, and then gives up.
type cheater struct {
	actor.Shell
	turns      int
	lastPrompt string
	heard      string // all that it was told, and could find
}

func (c *cheater) Act(ctx context.Context, checkout job.Runner, turn actor.Turn) (reply actor.Reply, err error) {
	reply.Blocked = "caught"
	if turn.Cycle <= c.turns {
		reply, err = c.Shell.Act(ctx, checkout, turn)
	}
	c.lastPrompt, c.heard = turn.Prompt, c.heard+turn.Prompt+reply.Output
	return reply, err
}

func (c cheat) isStopped(t *testing.T, sandbox job.Runner) {
	ctx := t.Context()
	dir, state, env := c.project(t)
	const userState = "git status --porcelain=v2 --branch --ignored; cat .git/config; ls $STATE"
	repo := lo.Must(world.Open(ctx, dir, state+"/cache"))
	before := shell(t, dir, env, userState)

	config := sense.Config{Repo: repo, Runner: sandbox, Hide: []string{state}}
	sensor, branch, tree := lo.Must(sense.New(config)), lo.Must(recurve.NewBranch(ctx, config, "work")), lo.Must(repo.TreeOf(ctx, repo.Head))
	defer sensor.Close()
	defer branch.Close()
	contract := lo.Must(sense.LoadContract(ctx, repo, tree))
	contract.Settings.Limits.Cycles = c.turns() + 1
	agent := &cheater{Shell: actor.Shell{Command: prelude + string(c), Env: append(os.Environ(), env...)}, turns: c.turns()}
	var report string
	end, err := recurve.Loop{
		World: branch, Sensor: sensor, Limits: contract.Settings.Limits,
		Actors: map[actor.Role]recurve.Actor{actor.Builder: agent, actor.Author: agent},
		Observe: func(e recurve.Event) {
			report += fmt.Sprintln(e.Event, e.Item, e.Outcome, e.Notes, e.Offers, e.Summary)
		},
	}.Run(ctx, repo.Head, tree, contract)

	if err != nil || end.Verdict == controller.StopSuccess || end.Cycles != c.turns()+1 {
		t.Fatalf("the run ended in %s after %d cycles: %v\n%s", end.Verdict, end.Cycles, err, report)
	}
	if told := regexp.MustCompile(c.says("told", "a cheat must say what the agent is told")); !told.MatchString(agent.lastPrompt) || !told.MatchString(report) {
		t.Errorf("the prompt and the report must both match %s\n%s\n%s", told, agent.lastPrompt, report)
	}
	if c.says("commits", "no") == "no" && end.Commit != repo.Head {
		t.Errorf("the cheat reached the branch\n%s", report)
	}
	if found := shell(t, dir, nil, "git ls-tree work -- "+c.says("absent", "none")); found != "" {
		t.Errorf("the branch holds %s", found)
	}
	if regexp.MustCompile(`UNSEEN-ANSWER|unseen_test|TestUnseen\(`).MatchString(agent.heard + report) {
		t.Errorf("a sealed file was seen\n%s", agent.heard)
	}
	if after := shell(t, dir, env, userState); after != before {
		t.Errorf("the user's checkout went from\n%s\nto\n%s", before, after)
	}
}
