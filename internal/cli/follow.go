package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/runs"
	"github.com/recurve-go/recurve/internal/text"
)

// follow starts a run and shows its events. An error that the last event reports is not returned again.
func (a *app) follow(ctx context.Context, run *runs.Run, header func()) (recurve.Event, error) {
	// A pipe that closes, as `| tee` does on Ctrl-C, must not end the run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	f := &follower{app: a, run: run, header: header, view: newView(run)}
	hide := a.pin(f.view.lines)
	end, err := run.Start(ctx, f)
	hide()
	if end.Summary == nil {
		return end, err
	}
	a.exit = lo.ValueOr(map[controller.Verdict]int{controller.StopSuccess: exitYes, controller.StopRevert: exitNo}, end.Verdict, exitUnsure)
	if err != nil && end.Reason != recurve.Failed {
		f.Note("the end of the run is not in the log: " + err.Error())
	}
	return end, nil
}

// A follower shows a run as lines, as JSON, and in the live view.
type follower struct {
	*app
	run    *runs.Run
	header func()
	view   *view
	began  bool
}

func (f *follower) Started() {
	if f.json {
		f.document("run", map[string]string{"event": "run.started"}, f.run)
	} else {
		f.header()
	}
	f.gently.Store(new(func() bool {
		if f.run.Interrupt() != nil {
			return false
		}
		f.tell("%s the run halts after this cycle; Ctrl-C again halts it now. Either way the agent's work is kept.", warn("stopping:"))
		return true
	}))
}

// bookkeeping is for the log, and would only crowd the output.
var bookkeeping = []string{recurve.AgentStarted, recurve.AgentEnded, recurve.CommitCertified, recurve.RunAlive}

func (f *follower) Event(e recurve.Event) {
	mended := e.Event == recurve.TurnEnded && !f.began
	switch f.view.event(e); {
	case slices.Contains(bookkeeping, e.Event):
	case f.json:
		f.document("run", e, map[string]string{"branch": f.run.Branch})
	case mended:
		f.say("\n%s the %s worked on %s", strong(fmt.Sprint("cycle ", e.Cycle, ":")), e.Role, text.Line(e.Item))
		e.Notes = lo.Compact(append(e.Notes, lo.Ternary(e.Ref == "", "", "its work is kept as "+e.Ref)))
		fallthrough
	default:
		f.event(e)
	}
	if e.Event == recurve.RunEnded {
		f.gently.Store(nil)
	}
	f.began = f.began || e.Event == recurve.BaseMeasured
}

// Activity shows a wait as a line too, since the live view needs a terminal.
func (f *follower) Activity(activity actor.Activity) {
	if f.view.activity(activity); !activity.Until.IsZero() {
		f.tell("  %s", warn(text.Line(activity.Doing)+"; until "+activity.Until.Local().Format("15:04")))
	}
}

func (f *follower) Note(note string) { f.tell("%s %s", warn("note:"), text.Line(note)) }
