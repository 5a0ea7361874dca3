//go:build linux

package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/api/history/v1"

	"github.com/recurve-go/recurve/internal/fleet"
	"github.com/recurve-go/recurve/internal/fleet/rig"
	"github.com/recurve-go/recurve/world/job"
)

func (b *bench) scale() {
	const jobs = 48
	took := lo.Map([]int{1, 8}, func(workers, _ int) float64 {
		b.grow(workers, 1)
		return b.run(b.runner, b.runner.Width(), jobs, "sleep", "1").Seconds()
	})
	fmt.Printf("%d jobs of 1 s: one worker %.1f s, eight %.1f s, %.1fx\n", jobs, took[0], took[1], took[0]/took[1])
}

// processorTime is what a process has used itself, without its children.
func processorTime(pid int) time.Duration {
	_, stat, _ := strings.Cut(string(lo.Must(os.ReadFile(fmt.Sprint("/proc/", pid, "/stat")))), ") ")
	const user, system, tick = 11, 12, 10 * time.Millisecond
	fields := strings.Fields(stat)
	return time.Duration(lo.Must(strconv.Atoi(fields[user]))+lo.Must(strconv.Atoi(fields[system]))) * tick
}

func (b *bench) dispatch() {
	b.grow(1, 1)
	for _, way := range []struct {
		name        string
		jobs, width int
	}{{"one at a time", 150, 1}, {"batched", 1500, b.runner.Width()}} {
		each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(way.jobs) }
		here := b.run(b.local, 1, way.jobs, "sleep", "0.005")
		server, client := processorTime(b.server.Process.Process.Pid), processorTime(os.Getpid())
		there := b.run(b.runner, way.width, way.jobs, "sleep", "0.005")
		server, client = processorTime(b.server.Process.Process.Pid)-server, processorTime(os.Getpid())-client
		fmt.Printf("%s: %.2f ms a job here, %.2f ms on the fleet, %+.2f ms; processor time: server %.2f ms, client %.2f ms\n",
			way.name, each(here), each(there), each(there-here), each(server), each(client))
	}
}

// bare starts a job's process and nothing else. A sandbox would take nine tenths of the time.
type bare struct{ job.Plain }

func (bare) Run(ctx context.Context, j job.Job) (job.Result, error) {
	return job.Result{}, exec.CommandContext(ctx, j.Command[0], j.Command[1:]...).Run()
}

// many has its worker in this process.
func (b *bench) many(jobs int) {
	working, stop := context.WithCancel(ctx)
	defer stop()
	ready := make(chan struct{})
	go func() {
		lo.Must0(fleet.Work(working, b.site, bare{}, fleet.WorkerOptions{
			Name: "bench", Slots: 12, Cache: b.dir, CacheSize: 1 << 30, Log: slog.New(slog.DiscardHandler), Ready: func(string) { close(ready) },
		}))
	}()
	<-ready
	b.run(b.runner, 1, 1, "true")
	took := b.run(b.runner, b.runner.Width(), jobs, "/bin/true")
	all := lo.Must(b.server.Histories(ctx, ""))
	most := func(of func(*history.History) int) int {
		return lo.Max(lo.Map(all, func(h *history.History, _ int) int { return of(h) }))
	}
	fmt.Printf("%d jobs in %s and %d workflows; the largest history has %d events and %d bytes, the largest event %d bytes\n", jobs, took.Round(time.Second), len(all),
		most(func(h *history.History) int { return len(h.Events) }), most((*history.History).Size), most(rig.LargestEvent))
}
