package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
)

// The owner steers a run through the evidence log, which the run reads. No job in the sandbox can reach it.

// RequireOwner refuses a process that a run has started. In the sandbox that only explains what could not work anyway.
func (p *Project) RequireOwner() error {
	inJob := slices.ContainsFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "RECURVE_ROLE=") || strings.HasPrefix(pair, "RECURVE_JOB_")
	})
	if inJob || strings.HasPrefix(p.Repo.Root, filepath.Dir(p.Repo.Cache)+string(os.PathSeparator)) {
		return errors.New("only the owner can do this, and this is an agent's or a check's process; an agent that cannot go on says that it is blocked")
	}
	return nil
}

func (p *Project) say(run int, e recurve.Event) error {
	_, err := p.recorder.Log.Append(run, evidence.Entry{Event: e.Event, Fields: e})
	return err
}

// working reports whether the latest run will still hear what is said to it.
func (p *Project) working(latest *pastRun) bool { return !latest.ended && p.Repo.Running() }

// steer gives an order to the run that is working, and returns its branch.
func (p *Project) steer(e recurve.Event) (string, error) {
	if err := p.RequireOwner(); err != nil {
		return "", err
	}
	run, err := p.latestRun("")
	if errors.Is(err, ErrNoRun) || err == nil && !p.working(run) {
		return "", errors.New("no run is working in this repository; `recurve run` starts one, and --resume takes the last one up")
	} else if err != nil {
		return "", err
	}
	return run.Branch, p.say(run.number, e)
}

// Pause has the run wait after this cycle or, with lift, go on. It returns the run's branch.
func (p *Project) Pause(lift bool) (string, error) {
	return p.steer(recurve.Event{Event: lo.Ternary(lift, recurve.PauseLifted, recurve.PauseRequested)})
}

// Stop has the run halt after this cycle, or now. It returns the run's branch.
func (p *Project) Stop(now bool) (string, error) {
	return p.steer(recurve.Event{Event: recurve.StopRequested, Reason: recurve.Stopped, Now: now})
}

// Interrupt has a run that has started halt after this cycle.
func (r *Run) Interrupt() error {
	return r.project.say(r.project.recorder.Run, recurve.Event{Event: recurve.StopRequested, Reason: recurve.Interrupted})
}

// inbox returns a reader of what the owner says to this project's run after a position.
func (p *Project) inbox(from evidence.Position) func() ([]recurve.Event, error) {
	return func() ([]recurve.Event, error) {
		news, err := p.recorder.Log.Since(from)
		if err == nil && news.Damage != nil {
			err = news.Damage
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the evidence log: %w", err)
		}
		from = news.End
		said := news.Records.Named(recurve.QuestionAnswered, recurve.ClaimWaived, recurve.WaiverRevoked, recurve.RunWaived,
			recurve.PauseRequested, recurve.PauseLifted, recurve.StopRequested)
		return evidence.Decode[recurve.Event](lo.Filter(said, func(r evidence.Record, _ int) bool {
			return r.Run == p.recorder.Run || r.Event != recurve.QuestionAnswered
		}))
	}
}

// watchForStop ends the context on a stop that is not to wait for the cycle's end, or has nothing to wait for.
func (s *session) watchForStop(ctx context.Context, from evidence.Position) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var reason controller.Reason
		for next, tick := s.project.inbox(from), time.Tick(100*time.Millisecond); ctx.Err() == nil; <-tick {
			said, _ := next() // the loop reads the log too, and halts if it cannot
			now := false
			for _, e := range said {
				if e.Event == recurve.StopRequested {
					reason, now = e.Reason, now || e.Now
				}
			}
			if now || reason != "" && s.idle.Load() {
				cancel(recurve.Stop(reason))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
