package runs

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/project"
)

// Interrupt has a run that has started halt after this cycle.
func (r *Run) Interrupt() error {
	return r.project.Say(r.project.Recorder.Run, recurve.Event{Event: recurve.StopRequested, Reason: recurve.Interrupted})
}

// inbox returns a reader of what the owner says to this project's run after a position.
func inbox(p *project.Project, from evidence.Position) func() ([]recurve.Event, error) {
	return func() ([]recurve.Event, error) {
		news, err := p.Recorder.Log.Since(from)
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
			return r.Run == p.Recorder.Run || r.Event != recurve.QuestionAnswered
		}))
	}
}

// watchForStop ends the context on a stop that is not to wait for the cycle's end, or has nothing to wait for.
func (s *session) watchForStop(ctx context.Context, from evidence.Position) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var reason controller.Reason
		for next, tick := inbox(s.project, from), time.Tick(100*time.Millisecond); ctx.Err() == nil; <-tick {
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
