package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/fleet/store"
	"github.com/recurve-go/recurve/internal/tape"
	"github.com/recurve-go/recurve/world/job"
)

// An order is a job as it travels.
type order struct {
	Name  string // under which its failure is kept
	Again bool   // it may have run before

	Tree    job.Tree // with parcels in place of Dir and of what it borrows
	Brought []job.Brought
	Dir     string
	Command []string
	Env     []string
	Local   []string // those of Env that describe the client's machine
	Stdin   string
	Limit   time.Duration
	Pace    []byte // JSON, which can hold a pattern

	Toolchains []toolchain
	Programs   store.ID // the names of the programs on the client's PATH
	Go         *goKit
}

// A report is what became of an order.
type report struct {
	Result job.Result
	Tape   tape.Tape
	Fault  *job.Fault

	Unfinished bool // it holds only the failures so far
	Resend     bool // a blob of the order is missing or damaged
}

func (r report) passed() bool { return r.Fault == nil && r.Result.OK() && len(r.Result.Failures) == 0 }

func (r report) size() int {
	return len(r.Result.Output) + lo.SumBy(lo.Values(r.Result.Files), func(data []byte) int { return len(data) }) +
		lo.SumBy(r.Result.Written, func(w job.Written) int { return len(w.Content) }) + lo.SumBy(r.Tape.Frames, func(f tape.Frame) int { return len(f.Data) })
}

// A delivery is the reports of the first so many orders of a batch.
type delivery struct {
	Reports []report
	Again   bool // the batch was begun more than once
}

// earlier finds the failure that a worker has kept for an order.
func (s *Site) earlier(ctx context.Context, o *order) (*report, error) {
	kept := &report{}
	if err := s.Store.Get(ctx, o.Name, kept); err != nil {
		return nil, lo.Ternary(errors.Is(err, store.ErrMissing), nil, err)
	}
	return kept, nil
}

// after returns what stands when a job has run again. No failure is undone.
func (r report) after(earlier *report) report {
	switch {
	case earlier == nil:
		return r
	case !earlier.Unfinished:
		return *earlier
	case r.Fault != nil || lo.Every(r.Result.Failures, earlier.Result.Failures):
		r.Resend = false // under a new name, the job would have no past
		return r
	}
	return report{Fault: &job.Fault{Cause: fmt.Sprintf(
		"a test failed on the worker %s, which was then lost, and did not fail on %s; it is flaky", earlier.Result.Worker, r.Result.Worker)}}
}

func outage(format string, args ...any) *job.Fault {
	return &job.Fault{Cause: fmt.Sprintf(format, args...), Outage: true}
}
