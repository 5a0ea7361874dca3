package sense

import (
	"context"
	"os"
	"strings"
	"sync/atomic"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Workbench is a measured tree with its batteries in place, for jobs that decide no status.
type Workbench struct {
	Repo *world.Repo
	Tree world.Tree
	Root string // where jobs see the tree

	bench   *lab.Bench
	project *gotest.Project
	m       *Measurement
}

// Workbench makes the tree ready for falsifiers, and starts no job. The sensor must measure nothing else while it is in use.
func (m *Measurement) Workbench(ctx context.Context) (*Workbench, error) {
	bench, err := m.bench.Bench(ctx, m.Tree, m.bench.Head, m.bench.Settings, m.bench.Tools)
	if err != nil {
		return nil, err
	}
	return &Workbench{bench.Repo, bench.Tree, bench.Root(), bench, m.project.On(bench), m}, nil
}

// Each calls do for each of the scripts, side by side where each job has a tree of its own.
// The caches are first warmed for the go commands in them. step is for [Config]'s Progress.
func (w *Workbench) Each(ctx context.Context, step string, scripts []string, do func(ctx context.Context, i int) error) error {
	if err := w.project.Prepare(ctx, strings.Join(scripts, "\n")); err != nil {
		return err
	}
	var done atomic.Int64
	group, ctx := w.m.shellGroup(ctx)
	w.bench.Progress(step, 0, len(scripts))
	for i := range scripts {
		group.Go(func() error {
			defer func() { w.bench.Progress(step, int(done.Add(1)), len(scripts)) }()
			return do(ctx, i)
		})
	}
	return group.Wait()
}

// Run runs a job as a check is run, in a tree that holds nothing of earlier jobs.
func (w *Workbench) Run(ctx context.Context, j job.Job) (job.Result, error) {
	w.bench.Settle()
	return w.bench.Run(ctx, j)
}

// Vouch runs a trial, which reports whether it ended as it also would on a fleet's worker that lacks something.
// Then that worker must pass the control, or the trial runs again here.
func (w *Workbench) Vouch(ctx context.Context, trial, control func(context.Context) (bool, error)) error {
	_, err := w.bench.Vouch(ctx, &lab.Controls{}, "", trial, control)
	return err
}

// BuildTest compiles the tests of a Go package with files laid over the tree; a nil one is removed. It returns
// the binary, in a folder of its own that the caller removes, or else what the compiler said.
func (w *Workbench) BuildTest(ctx context.Context, dir string, files map[string][]byte, flags ...string) (binary, failure string, err error) {
	work, err := os.MkdirTemp(w.bench.Scratch(""), "falsifier-")
	if err != nil {
		return "", "", err
	}
	w.bench.Settle()
	if binary, failure, err = w.project.Standalone(ctx, dir, files, work, flags...); err != nil || failure != "" {
		_ = os.RemoveAll(work)
	}
	return binary, failure, err
}

// ProbeJob is the job that runs the claim's probe.
func ProbeJob(c claims.Claim) job.Job { return shellJob(c) }
