package sense

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/gotest"
	"github.com/recurve-go/recurve/world/job"
)

// A Workbench is a measured tree with its batteries in place, for jobs that decide no status.
type Workbench struct {
	*lab.Bench
	Go *gotest.Project

	m *Measurement
}

// Workbench starts no job. The sensor must measure nothing else while it is in use.
func (m *Measurement) Workbench(ctx context.Context) (*Workbench, error) {
	bench, err := m.bench.Bench(ctx, m.Tree, m.bench.Head, m.bench.Settings, m.bench.Tools)
	return &Workbench{bench, m.project.On(bench), m}, err
}

// Group runs work side by side where each job has a tree of its own.
func (w *Workbench) Group(ctx context.Context) (*errgroup.Group, context.Context) {
	return w.m.shellGroup(ctx)
}

// ProbeJob is the job that runs the claim's probe.
func ProbeJob(c claims.Claim) job.Job { return shellJob(c) }
