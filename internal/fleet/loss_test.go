//go:build linux

package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"testing"
	"time"

	"github.com/samber/lo"
	"go.temporal.io/sdk/temporal"

	"github.com/recurve-go/recurve/world/job"
)

func TestABatchThatDiesHalfWayKeepsItsFailures(t *testing.T) {
	f, nap := newFleet(t), newNap()
	first := f.worker("first")
	tickets := f.together(`[ $USER != first ]`, fmt.Sprintf(`[ $USER != first ] || %s`, nap), `true`)
	f.await("the second job runs", nap.running)
	first.Kill()
	f.worker("second")
	for i, want := range []job.Result{{Exit: 1, Worker: "first"}, {Worker: "second"}, {Worker: "second"}} {
		if got := <-tickets[i].done; got.Fault != nil || got.Result.Exit != want.Exit || got.Result.Worker != want.Worker {
			t.Errorf("job %d: %+v, %v", i, got.Result, got.Fault)
		}
	}
}

func TestATestThatFailedInALostJobMustFailAgain(t *testing.T) {
	f, nap := newFleet(t), newNap()
	first := f.worker("first")
	j := f.job(fmt.Sprintf(`[ $USER != first ] || { echo FAIL one; %s; }`, nap))
	failure := regexp.MustCompile(`FAIL (\w+)`)
	j.Watch, j.Started = io.Discard, func() {}
	j.Pace = &job.Pace{Within: time.Hour, Steps: []job.Step{{Line: failure, Within: time.Hour}}, Failure: failure}
	wait := f.start(t.Context(), j)
	f.await("the failure is kept", func() bool { kept, _ := f.site.earlier(t.Context(), &order{Name: f.name + "1"}); return kept != nil })
	first.Kill()
	f.worker("second")
	_, err := wait()
	f.wantFault(err, false, "a test failed on the worker first, which was then lost, and did not fail on second")
}

func TestAJobThatOutlivesNoWorkerIsGivenUp(t *testing.T) {
	f, nap := newFleet(t), newNap()
	worker := f.worker("w")
	tickets := f.together(nap.String(), "true")
	for range losses {
		f.await("the job runs", nap.running)
		worker.Kill()
		f.await("the job is dead", func() bool { return !nap.running() })
		worker = f.worker("w")
	}
	f.wantFault((<-tickets[0].done).Fault, false, "3 workers were lost")
	if got := <-tickets[1].done; !got.passed() {
		t.Errorf("the job beside it: %+v", got)
	}
}

func TestCancellingEndsThatJobAlone(t *testing.T) {
	f, nap := newFleet(t), newNap()
	f.worker("w")
	ctx, cancel := context.WithCancel(t.Context())
	wait := f.start(ctx, f.job(nap.String()+" & wait"))
	f.await("the job runs", nap.running)
	other := f.start(t.Context(), f.job("echo spared"))
	cancel()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	f.await("the job is dead", func() bool { return !nap.running() })
	if result, err := other(); err != nil || result.Output != "spared\n" {
		t.Error(result, err)
	}
}

func TestAWorkerEndsTheJobsOfAKilledClient(t *testing.T) {
	f, nap := newFleet(t), newNap()
	f.worker("w")
	f.lanes["taken"] = nil          // so the runner gives no sign of life
	f.lane(nil, "").watching = true // nor gives up itself
	f.site.Patience = 3 * time.Second
	_, err := f.Run(t.Context(), f.job(nap.String()))
	if f.wantFault(err, true, "has lost sight of the jobs' client"); nap.running() {
		t.Error("the job still runs")
	}
}

func TestJobsThatAreHandedBackStillRun(t *testing.T) {
	f := newFleet(t)
	f.worker("w")
	for _, ticket := range f.together(fmt.Sprint("sleep ", overrun.Seconds()), "true", "true") {
		if got := <-ticket.done; !got.passed() || ticket.Again {
			t.Errorf("%+v", got)
		}
	}
}

func TestAJobForOneWorkerGoesToNoOther(t *testing.T) {
	f := newFleet(t)
	first, j := f.worker("w"), f.job("true")
	j.Only = lo.Must(f.Run(t.Context(), j)).Address
	f.worker("w")
	for range 6 {
		if result, err := f.Run(t.Context(), j); err != nil || result.Address != j.Only {
			t.Fatal(result, err)
		}
	}
	first.Kill()
	_, err := f.Run(t.Context(), j)
	f.wantFault(err, true, "for 10s")
}

func TestAJobThatHasFailedIsNotSentAfresh(t *testing.T) {
	earlier := &report{Unfinished: true, Result: job.Result{Failures: []string{"one"}}}
	if got := (report{Fault: outage("a blob is missing"), Resend: true}).after(earlier); got.Resend || got.Fault == nil {
		t.Errorf("%+v", got)
	}
}

func TestOnlyAWorkerAnswersAPing(t *testing.T) {
	f := newFleet(t)
	l := f.lane(nil, "")
	if l.ping(time.Second) {
		t.Error("answered, with no worker")
	}
	ctx, stop := context.WithCancel(t.Context())
	options := WorkerOptions{Name: "w", Slots: 1, Cache: t.TempDir(), CacheSize: 1 << 20, Log: slog.New(slog.DiscardHandler), Ready: func(string) {}}
	ended := lo.Async(func() error { return Work(ctx, f.site, lo.Must(job.NewSandbox(t.Context())), options) })
	f.await("a worker answers", func() bool { return l.ping(10 * time.Second) })
	stop()
	if err := <-ended; err != nil && !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOnlyAWorkersPassingErrorIsTriedAgain(t *testing.T) {
	final := (&worker{}).final("has no store")
	for err, want := range map[error]bool{temporal.NewApplicationError("the disk is full", ""): true, final: false, context.Canceled: false} {
		if got := retryable(fmt.Errorf("the batch: %w", err)); got != want {
			t.Errorf("%v: %t", err, got)
		}
	}
}
