//go:build linux

package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/sdk/client"

	"github.com/recurve-go/recurve/internal/fleet/rig"
	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/world/job"
)

const workerVariable = "TEST_WORKER_CACHE"

var (
	serverDir    string
	sharedServer = sync.OnceValues(func() (*rig.Server, error) {
		serverDir = lo.Must(os.MkdirTemp("", "recurve-temporal-"))
		return rig.NewServer(serverDir)
	})
)

// TestMain is also a worker, named after its USER, so that a test can kill one.
func TestMain(m *testing.M) {
	if cache := os.Getenv(workerVariable); cache != "" {
		ctx := context.Background()
		lo.Must0(Work(ctx, lo.Must(Open(ctx, cache, cache)), lo.Must(job.NewSandbox(ctx)), WorkerOptions{
			Name: os.Getenv("USER"), Slots: 1, Cache: cache, CacheSize: 1 << 30, Log: slog.Default(), Ready: func(string) { fmt.Println("ready") },
		}))
	}
	m.Run()
	if serverDir != "" {
		if server, err := sharedServer(); err == nil {
			server.Kill()
		}
		_ = os.RemoveAll(serverDir)
	}
}

// A testFleet has a key, and so task queues, of its own.
type testFleet struct {
	testing.TB
	*Runner
	tree, store string
	key         store.Key
	env         []string // of its workers
}

func newFleet(t *testing.T) *testFleet {
	t.Parallel()
	return startFleet(t)
}

func startFleet(t *testing.T) *testFleet {
	sandbox, noSandbox := job.NewSandbox(t.Context())
	if _, noServer := exec.LookPath("temporal"); noSandbox != nil || noServer != nil {
		t.Skip(noSandbox, noServer)
	}
	server, key := lo.Must(sharedServer()), store.Key(rand.Text())
	f := &testFleet{TB: t, key: key, tree: t.TempDir(), store: t.TempDir()}
	site := &Site{Temporal: client.Options{HostPort: server.Address}, Name: key.Name(), Patience: 3 * time.Minute}
	site.Store = store.New(lo.Must(site.openBucket(t.Context(), f.store)), key, site.Patience)
	f.env = []string{"TEMPORAL_ADDRESS=" + server.Address, KeyVariable + "=" + string(key), StoreVariable + "=" + f.store, "HOME=" + t.TempDir()}
	f.Runner = lo.Must(NewRunner(site, sandbox))
	t.Cleanup(f.Close)
	return f
}

// worker starts one that has a shell and little else.
func (f *testFleet) worker(name string, env ...string) *rig.Process {
	bin := f.TempDir()
	for _, program := range []string{"bwrap", "sh", "sleep", "cat", "ls", "head"} {
		lo.Must0(os.Symlink(lo.Must(exec.LookPath(program)), filepath.Join(bin, program)))
	}
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append([]string{"USER=" + name, "PATH=" + bin, workerVariable + "=" + f.TempDir()}, f.env...), env...)
	p := lo.Must(rig.Start(cmd, f.TempDir(), "ready"))
	f.Cleanup(p.Kill)
	return p
}

// job is a script that finds its worker's name in $USER. It sees the tree where no worker has a folder.
func (f *testFleet) job(script string) job.Job {
	return job.Job{
		Tree: job.Tree{Dir: f.tree, At: "/recurve-absent/repo"}, Command: []string{"sh", "-c", script},
		Env: []string{"PATH=/usr/bin:/bin", "USER=" + os.Getenv("USER")}, Travel: job.Travels, Kit: job.Kit{State: "1"},
	}
}

// start runs a job beside the test.
func (f *testFleet) start(ctx context.Context, j job.Job) func() (job.Result, error) {
	done := lo.Async2(func() (job.Result, error) { return f.Run(ctx, j) })
	return func() (job.Result, error) { return (<-done).Unpack() }
}

// together has scripts go in one batch.
func (f *testFleet) together(scripts ...string) []*ticket {
	l := f.lane(nil, "")
	l.usual = time.Millisecond
	tickets := lo.Map(scripts, func(script string, _ int) *ticket {
		o := lo.Must(f.luggage.Load().pack(f.Context(), f.job(script), 0))
		o.Name = f.newName()
		return &ticket{order: o, ctx: f.Context(), done: make(chan report, 1)}
	})
	l.add(tickets...)
	return tickets
}

// A nap is a command that never ends, and that a test can look for.
type nap string

func newNap() nap { return nap(fmt.Sprint("9000.", time.Now().UnixNano())) }

func (n nap) String() string { return "sleep " + string(n) }

func (n nap) running() bool { return rig.Running("sleep", string(n)) > 0 }

func (f *testFleet) await(what string, condition func() bool) {
	f.Helper()
	if !rig.Await(condition) {
		f.Fatal("this never came true:", what)
	}
}

func (f *testFleet) wantFault(err error, outage bool, cause string) {
	f.Helper()
	if fault, ok := errors.AsType[*job.Fault](err); !ok || fault.Outage != outage || !strings.Contains(fault.Cause, cause) {
		f.Fatalf("got %#v, want a fault with %q", err, cause)
	}
}
