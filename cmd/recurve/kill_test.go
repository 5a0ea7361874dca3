//go:build unix

package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world/job"
)

var (
	kills    = flag.Int("kills", 12, "how often TestKills kills a run")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of its random points")
)

// Each turn leaves a file of its own and a process that has left its session. Every third meets no goal.
const killedAgent = `setsid sleep 600 &
echo half >"note-$RECURVE_CYCLE"
sleep 0.02
[ $((RECURVE_CYCLE % 3)) = 0 ] || touch "$RECURVE_ITEM"`

const killedGoals = 5

// TestKills kills runs at seeded random points, and resumes each until it succeeds.
func TestKills(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds a killed run's processes")
	}
	_, noSandbox := job.NewSandbox(t.Context())
	random, where := rand.New(rand.NewPCG(*killSeed, 0)), map[string]int{}
	for left, n := *kills, 0; left > 0; n++ {
		v := newVictim(t, n%2 == 0 && noSandbox == nil)
		for ; left > 0 && v.kill(random); left-- {
			where[lo.LastOrEmpty(v.history().Records).Event]++
		}
		v.finish()
	}
	t.Log("kills, by the last record before them:", where)
}

// A victim is a repository whose run is killed again and again.
type victim struct {
	*testing.T
	home, repo string
	sandbox    bool
	commits    []string // that were ever on the branch
	notes      []string // that an agent was ever seen to have written
}

func newVictim(t *testing.T, sandbox bool) *victim {
	v := &victim{T: t, home: t.TempDir(), sandbox: sandbox}
	v.repo = filepath.Join(v.home, "repo")
	suite := filepath.Join(v.repo, ".recurve", "claims", "files")
	goals := lo.Times(killedGoals, func(i int) string { return fmt.Sprintf("- {id: g%[1]d, says: It is made., run: test -e g%[1]d}\n", i) })
	lo.Must0(os.MkdirAll(suite, 0o755))
	lo.Must0(os.WriteFile(filepath.Join(suite, "claims.yaml"), []byte("claims:\n"+strings.Join(goals, "")), 0o644))
	lo.Must0(os.WriteFile(filepath.Join(v.repo, ".recurve", "recurve.yaml"), []byte("version: 1\nlimits: {cycles: 1000}\n"), 0o644))
	v.shell("git init -qb main && git add . && git -c user.name=Ada -c user.email=ada@example.com commit -qm Start")
	return v
}

func (v *victim) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = v.repo, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + v.home, "RECURVE_HOME=" + v.home + "/recurve", "GIT_CONFIG_NOSYSTEM=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (v *victim) shell(script string) []string {
	out, err := v.command("sh", "-c", script).CombinedOutput()
	if err != nil {
		v.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.Fields(string(out))
}

func (v *victim) log() evidence.Log { return evidence.Open(filepath.Join(v.repo, ".git")) }

func (v *victim) history() evidence.History {
	h := lo.Must(v.log().Read())
	if h.Damage != nil {
		v.Fatal(h.Damage)
	}
	return h
}

func (v *victim) run() *exec.Cmd {
	begun := len(v.history().Records.Named(evidence.RunStarted)) > 0
	return v.command("recurve", "run", "--yes", "--branch", "work", "--agent", killedAgent, fmt.Sprint("--resume=", begun), fmt.Sprint("--no-sandbox=", !v.sandbox))
}

// steps leaves out the records of a measurement, which are written at once and would draw most kills to one point.
func (v *victim) steps() int {
	records := v.history().Records
	return len(records) - len(records.Named(evidence.CheckRan, evidence.TreeMeasured))
}

// kill starts or resumes the run, and kills it a random time after a random step. It reports whether the run was still at work.
func (v *victim) kill(random *rand.Rand) bool {
	steps, wait := v.steps()+random.IntN(10), time.Duration(random.Float64()*random.Float64()*float64(60*time.Millisecond))
	group, tear, hurry := random.IntN(2) == 0, random.IntN(4) == 0, random.IntN(2) == 0
	var out bytes.Buffer
	cmd := v.run()
	cmd.Stdout, cmd.Stderr = &out, &out
	lo.Must0(cmd.Start())
	ended := lo.Async(cmd.Wait)
	for v.steps() < steps && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	if time.Sleep(wait); len(ended) == 0 {
		_ = syscall.Kill(lo.Ternary(group, -cmd.Process.Pid, cmd.Process.Pid), syscall.SIGKILL)
	}
	if err := <-ended; err == nil {
		return false
	} else if cmd.ProcessState.Exited() {
		v.Fatalf("the run failed: %v\n%s", err, &out)
	}
	if !hurry { // or else the next run meets what is still dying
		v.requireNoProcess()
	}
	v.commits = append(v.commits, v.shell("git for-each-ref --format='%(objectname)' refs/heads/work")...)
	notes, _ := filepath.Glob(v.home + "/recurve/cache/*/checkouts/run-*/tree/*/note-*")
	v.notes = append(v.notes, lo.Map(notes, func(name string, _ int) string { return filepath.Base(name) })...)
	if tear && v.history().End.Seq > 0 {
		v.shell(`printf '{"seq":' >>` + v.log().Path())
	}
	return true
}

// requireNoProcess knows a process by its home folder, which checks and agents both inherit.
func (v *victim) requireNoProcess() {
	var left []string
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		left = lo.Filter(lo.Must(filepath.Glob("/proc/[0-9]*")), func(process string, _ int) bool {
			env, _ := os.ReadFile(process + "/environ")
			return bytes.Contains(env, []byte("HOME="+v.home+"\x00"))
		})
		if len(left) == 0 {
			return
		}
	}
	line, _ := os.ReadFile(left[0] + "/cmdline")
	v.Fatalf("these processes are left: %v; the first is %q", left, line)
}

func (v *victim) finish() {
	if out, err := v.run().CombinedOutput(); err != nil {
		v.Fatalf("the last resume: %v\n%s", err, out)
	}
	v.requireNoProcess()
	if err := replay(filepath.Join(v.repo, ".git")); err != nil {
		v.Error(err)
	}
	events := func(name string) []recurve.Event {
		return lo.Must(evidence.Decode[recurve.Event](v.history().Records.Named(name)))
	}
	certified := lo.Map(events(recurve.CommitCertified), func(e recurve.Event, _ int) string { return string(e.Commit) })
	if branch := v.shell("git rev-list --reverse main..work"); !slices.Equal(branch, certified) || len(branch) != killedGoals {
		v.Errorf("the branch holds %v; certified were %v", branch, certified)
	}
	if lost := lo.Without(v.commits, v.shell("git rev-list work")...); len(lost) > 0 {
		v.Errorf("these commits have left the branch: %v", lost)
	}
	if lost := lo.Without(v.notes, v.shell("git for-each-ref --format='%(refname)' | xargs -n1 git ls-tree --name-only")...); len(lost) > 0 {
		v.Errorf("this work is under no ref: %v", lost)
	}
	turns := events(recurve.TurnStarted)
	cycle := 0
	for i, e := range turns {
		if cycle += lo.Ternary(e.Resumes == "", 1, 0); e.Cycle != cycle || i > 0 && e.Spent.Seconds < turns[i-1].Spent.Seconds {
			v.Errorf("turn %d is cycle %d, at %v seconds: a budget has started again", i+1, e.Cycle, e.Spent.Seconds)
		}
	}
	if end := lo.LastOrEmpty(events(recurve.RunEnded)); end.Verdict != controller.StopSuccess || end.Commits != killedGoals || len(events(recurve.TurnEnded)) != len(turns) {
		v.Errorf("the run ended in %s with %d commits, and %d of %d turns ended", end.Verdict, end.Commits, len(events(recurve.TurnEnded)), len(turns))
	}
	v.shell("git fsck --no-dangling")
}
