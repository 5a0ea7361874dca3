package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/tape"
	"github.com/recurve-go/recurve/world/job"
)

// trips is what a bench knows of its jobs that have travelled.
type trips struct {
	faulted   atomic.Bool
	outage    atomic.Pointer[job.Fault]
	confirmed sync.Map // the failures that have been seen here too
}

// Faulted reports whether a job has come back without a result. What was measured beside it is not worth keeping.
func (b *Bench) Faulted() bool { return b.trips.faulted.Load() }

// Outage is the first fault for which the fleet was to blame, or nil.
func (b *Bench) Outage() *job.Fault { return b.trips.outage.Load() }

// A tally counts jobs by the worker that ran them.
type tally struct {
	mu   sync.Mutex
	jobs map[string]int
}

// Workers says how many jobs each worker has run since the last call.
func (l *Lab) Workers() (jobs map[string]int) {
	l.workers.mu.Lock()
	defer l.workers.mu.Unlock()
	jobs, l.workers.jobs = l.workers.jobs, nil
	return jobs
}

func (t *tally) add(worker string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.jobs = lo.CoalesceMapOrEmpty(t.jobs)
	t.jobs[worker]++
}

// send runs a job on the fleet, where it takes none of this machine's cores.
func (b *Bench) send(ctx context.Context, j job.Job) (job.Result, error) {
	route := routeOf(ctx)
	j.Kit.Toolchains, j.Builds, j.Only = b.toolchains(j.Command), j.Builds && !b.Unsealed, route.to
	result, err := b.run(ctx, j)
	route.last.Store(&result.Address)
	if result.Worker != "" {
		b.workers.add(result.Worker)
	}
	if err == nil && j.Travel == job.Confirmed {
		err = b.confirm(ctx, j, result)
	}
	fault, ok := errors.AsType[*job.Fault](err)
	if !ok {
		return result, err
	}
	if b.trips.faulted.Store(true); fault.Outage && j.Only == "" { // the loss of one worker is none
		b.trips.outage.CompareAndSwap(nil, fault)
	}
	if j.Travel == job.Strictly || fault.Outage && b.Strict {
		return job.Result{}, err
	}
	return fault.Result(), nil
}

// confirm runs a job here if it failed on a worker, which may lack any file, library or package.
// A pass never takes the failure's place.
func (b *Bench) confirm(ctx context.Context, j job.Job, there job.Result) error {
	key := func(test string) string {
		return fmt.Sprint(j.Dir, test, lo.Ternary(j.Pace == nil, slices.Concat(j.Command, j.Env), nil))
	}
	doubted := lo.FilterSliceToMap(there.Failures, func(test string) (string, bool, bool) {
		_, known := b.trips.confirmed.Load(key(test))
		return test, true, !known
	})
	if len(doubted) == 0 || there.TimedOut {
		return nil
	}
	j.Travel = job.Stays
	_, _, err := tape.Record(ctx, nearby{b}, j, func(test string) {
		b.trips.confirmed.Store(key(test), true)
		delete(doubted, test)
	})
	if err != nil || len(doubted) == 0 {
		return err
	}
	what := lo.CoalesceOrEmpty(lo.Ternary(b.Unsealed, "", slices.Min(slices.Collect(maps.Keys(doubted)))), "it")
	return &job.Fault{Output: there.Output, Cause: fmt.Sprintf(
		"%s failed on the worker %s but not here, so it is flaky or that worker lacks something", what, there.Worker)}
}

// nearby is the bench as a runner.
type nearby struct{ *Bench }

func (n nearby) Isolates() bool { return n.Runner.Isolates() }

func (n nearby) Name() string { return n.Runner.Name() }

// interpreters lists the files that make a tree a project of each.
var interpreters = map[string][]string{
	"python3": {"pyproject.toml", "setup.py", "requirements.txt"},
	"node":    {"package.json"},
}

// toolchains lists what a command is taken to need. A shell may call any that the project has, unless it only wraps one.
func (b *Bench) toolchains(command []string) []string {
	program := lo.FindOrElse(command, command[0], func(word string) bool { return lo.HasKey(interpreters, word) })
	needs := lo.Ternary(b.Tools.ID != "", []string{"go"}, nil)
	for name, files := range interpreters {
		if program == name || !path.IsAbs(program) && !lo.HasKey(interpreters, program) &&
			slices.ContainsFunc(files, func(file string) bool { return b.Files.Find(file).Exists() }) {
			needs = append(needs, name)
		}
	}
	slices.Sort(needs)
	return needs
}
