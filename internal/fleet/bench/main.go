//go:build linux

// Command bench measures a fleet on one machine: a real server, real workers and real processes.
// It needs `temporal` on PATH.
//
//	go run ./internal/fleet/bench scale      one worker and eight, on jobs that wait
//	go run ./internal/fleet/bench dispatch   what a job costs beyond running it here
//	go run ./internal/fleet/bench many [N]   the largest history and payload after N jobs, 100,000 unless given
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/internal/fleet"
	"github.com/recurve-go/recurve/internal/fleet/rig"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

var ctx = context.Background()

// A bench stops at the first thing that goes wrong, since a figure from a failed job would mislead.
type bench struct {
	dir     string
	env     []string
	server  *rig.Server
	workers []*rig.Process
	local   job.Runner
	site    *fleet.Site
	runner  *fleet.Runner
}

func main() {
	args := append(os.Args[1:], "", "")
	measure := map[string]func(*bench){
		"scale": (*bench).scale, "dispatch": (*bench).dispatch,
		"many": func(b *bench) { b.many(lo.Must(strconv.Atoi(lo.CoalesceOrEmpty(args[1], "100000")))) },
	}[args[0]]
	if measure == nil {
		fmt.Fprintln(os.Stderr, "usage: bench scale|dispatch|many [N]")
		os.Exit(3)
	}
	b := &bench{dir: lo.Must(os.MkdirTemp("", "recurve-bench-")), local: lo.Must(job.NewSandbox(ctx))}
	defer func() { _ = system.RemoveAll(b.dir) }()
	lo.Must0(exec.Command("go", "build", "-o", b.dir, "github.com/recurve-go/recurve/cmd/recurve-fleet").Run())
	lo.Must0(os.Mkdir(filepath.Join(b.dir, "tree"), 0o700))
	b.server = lo.Must(rig.NewServer(b.dir))
	defer b.server.Kill()
	b.env = []string{"RECURVE_HOME=" + b.dir, "HOME=" + b.dir, "PATH=" + os.Getenv("PATH"), "TEMPORAL_ADDRESS=" + b.server.Address}
	os.Clearenv() // no setting of the user's may lead to another server or store
	for _, pair := range b.env {
		name, value, _ := strings.Cut(pair, "=")
		lo.Must0(os.Setenv(name, value))
	}
	b.site = lo.Must(fleet.Open(ctx, filepath.Join(b.dir, "cache"), filepath.Join(b.dir, "config")))
	b.runner = lo.Must(fleet.NewRunner(b.site, b.local))
	defer b.runner.Close()
	defer func() { lo.ForEach(b.workers, func(w *rig.Process, _ int) { w.Kill() }) }()
	measure(b)
}

// grow starts workers until there are n, and has each run a job.
func (b *bench) grow(n, slots int) {
	for len(b.workers) < n {
		cmd := exec.Command(filepath.Join(b.dir, "recurve-fleet"), "worker", fmt.Sprint("--slots=", slots))
		cmd.Env = b.env
		b.workers = append(b.workers, lo.Must(rig.Start(cmd, b.dir, " works for ")))
	}
	b.run(b.runner, b.runner.Width(), 2*n*slots, "sleep", "0.5")
}

// run times n jobs, with width of them under way.
func (b *bench) run(r job.Runner, width, n int, command ...string) time.Duration {
	tree, start := filepath.Join(b.dir, "tree"), time.Now()
	var group errgroup.Group
	group.SetLimit(width)
	for range n {
		group.Go(func() error {
			result, err := r.Run(ctx, job.Job{
				Tree: job.Tree{Dir: tree, At: tree}, Command: command, Env: []string{"PATH=/usr/bin:/bin"}, Travel: job.Travels, Kit: job.Kit{State: "bench"},
			})
			if err == nil && !result.OK() {
				err = fmt.Errorf("%s: %s", result.Ending(), result.Output)
			}
			return err
		})
	}
	lo.Must0(group.Wait())
	return time.Since(start)
}
