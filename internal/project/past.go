package project

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world"
)

// A PastRun is a run of the log with all its events, to be resumed or steered.
type PastRun struct {
	evidence.Run
	Events []recurve.Event
}

// Memory adds up the run's events.
func (r *PastRun) Memory() recurve.Memory { return recurve.Recall(r.Events) }

// Head is the last certified commit, or the base.
func (r *PastRun) Head() world.Commit { return cmp.Or(r.Memory().Head, r.Base) }

// FindRun returns the run that was last started or resumed among those that match, or nil.
func FindRun(history evidence.History, match func(evidence.Started) bool) (*PastRun, error) {
	run, err := history.LastRun(match)
	if run == nil {
		return nil, err
	}
	events, err := run.Records.Events()
	return &PastRun{*run, events}, err
}

// ErrNoRun means that the evidence log has no run.
var ErrNoRun = errors.New("there has been no run in this repository; start one with `recurve run`")

// LatestRun finds the last run, or the last on a branch, in a log that must be sound.
func (p *Project) LatestRun(branch string) (*PastRun, error) {
	history, err := p.Recorder.Log.Read()
	if err != nil {
		return nil, err
	}
	return SoundRun(history, branch)
}

// SoundRun is [Project.LatestRun] in a log that has been read.
func SoundRun(history evidence.History, branch string) (*PastRun, error) {
	if history.Damage != nil {
		return nil, history.Damage
	}
	run, err := FindRun(history, func(s evidence.Started) bool { return branch == "" || s.Branch == branch })
	if run == nil && branch != "" {
		return nil, Usagef("no run has had the branch %s; leave out --branch for the last run", branch)
	} else if run == nil {
		return nil, ErrNoRun
	}
	return run, err
}

// RequireLatest refuses an order that was meant for a run which another has followed. Each run counts its questions from 1.
func (p *Project) RequireLatest(run int) error {
	latest, err := p.LatestRun("")
	if err == nil && latest.Number != run {
		err = Usagef("run %d is not the last; that is run %d, on %s, so look at it first", run, latest.Number, latest.Branch)
	}
	return err
}

// NamedRun returns no run and no error only if the log is damaged, since the run may lie beyond that.
func (p *Project) NamedRun(name string) (evidence.History, *report.Run, error) {
	log, run, err := p.ReadRun(name)
	if err != nil || run != nil || log.Damage != nil {
		return log, run, err
	}
	branches := lo.Map(log.Records.Named(evidence.RunStarted), func(r evidence.Record, _ int) string { return r.Field("branch").String() })
	if slices.Reverse(branches); len(branches) > 0 {
		return log, nil, Usagef("the log has no run with the branch or number %s; the latest are on %s", name, text.List(lo.Uniq(branches), 5))
	}
	return log, nil, ErrNoRun
}

// ReadRun reads the log, and in it the run with a branch or number, or the last; or nil.
func (p *Project) ReadRun(name string) (evidence.History, *report.Run, error) {
	// A run that starts or ends while the log is read has not died.
	working := clone.Running(p.Repo)
	log, err := p.Recorder.Log.Read()
	if err != nil {
		return log, nil, err
	}
	run, err := report.ReadRun(log, name, working || clone.Running(p.Repo))
	return log, run, err
}

// Say appends the owner's word to the log, where the run reads it.
func (p *Project) Say(run int, e recurve.Event) error {
	_, err := p.Recorder.Log.Append(run, evidence.Entry{Event: e.Event, Fields: e})
	return err
}

// Working reports whether the latest run will still hear what is said to it.
func (p *Project) Working(latest *PastRun) bool { return !latest.Ended && clone.Running(p.Repo) }

// HideSecrets keeps the project's secrets out of what the owner writes to the log. An invalid contract only has no rails.
func (p *Project) HideSecrets(ctx context.Context) {
	contract, _ := p.Contract(ctx)
	p.Recorder.Hide(lo.FromPtr(contract).Settings)
}
