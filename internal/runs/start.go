package runs

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/awake"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/orphan"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Follower is shown a run. Any of its functions may be called from any goroutine.
type Follower interface {
	Started() // the run has its branch
	Event(recurve.Event)
	Activity(actor.Activity)
	Note(string) // something is amiss that does not harm the run
}

// A session is one process's share of a run.
type session struct {
	*Run
	Follower
	idle atomic.Bool // a stop need not wait: the run is measuring its base, or its agent is out of service
}

// Start runs the loop, after [Run.Ready].
func (r *Run) Start(ctx context.Context, f Follower) (_ recurve.Event, err error) {
	p, s := r.project, &session{Run: r, Follower: f}
	unlock, err := clone.LockRun(p.Repo, "on the branch "+r.Branch)
	if err != nil {
		return recurve.Event{}, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	defer orphan.Guard()()
	var secret []*regexp.Regexp
	if r.options.Notify.IsWebhook() {
		secret = append(secret, regexp.MustCompile(regexp.QuoteMeta(string(r.options.Notify))))
	}
	p.Recorder.Hide(r.contract.Settings, secret...)
	opened, err := s.open(ctx)
	if err != nil {
		return recurve.Event{}, err
	}
	defer opened.branch.Close()
	f.Started()
	if end := opened.success; end != nil {
		f.Note("this run had succeeded already, so nothing was measured")
		f.Event(*end)
		return *end, nil
	}
	if r.options.KeepAwake {
		release, err := awake.Hold()
		defer release()
		if err != nil {
			f.Note(fmt.Sprintf("the machine may go to sleep during the run: %v", err))
		}
	}
	return s.loop(ctx, opened)
}

func (s *session) loop(ctx context.Context, opened opening) (recurve.Event, error) {
	p := s.project
	tell, hangUp := s.notifier()
	defer hangUp()
	ctx, stopWatching := s.watchForStop(ctx, opened.end)
	defer stopWatching()
	opened.branch.Keep = []world.Tree{p.Tree}
	loop := recurve.Loop{
		World: opened.branch, Sensor: p.Sensor, Actors: s.Team.Actors(), Limits: s.Limits,
		Exemptions: s.Exemptions, Waivers: s.Waivers, Past: opened.past, Secrets: p.Recorder.Log.Secrets,
		Record: s.record, Orders: inbox(p, opened.end),
		Observe: func(e recurve.Event) {
			if e.Event != recurve.RunAlive {
				s.idle.Store(false)
			}
			s.Event(e)
			tell(e)
		},
		Watch: func(a actor.Activity) { s.idle.Store(!a.Until.IsZero()); s.Activity(a) },
	}
	if !s.Approved {
		loop.Admitted = func() error { return p.Approvals.Approve(s.contract.Files) }
	}
	for _, e := range opened.news {
		loop.Observe(e)
	}
	s.idle.Store(true)
	return loop.Run(ctx, s.Base, s.tree, s.contract)
}

// record uses exemptions up before their commit is certified, so that no crash leaves one to be used twice.
func (s *session) record(e recurve.Event) error {
	if e.Event == recurve.CommitCertified && len(e.Exempted) > 0 {
		unused := func(all []sense.Exemption) []sense.Exemption { return lo.Without(all, e.Exempted...) }
		if err := s.project.Approvals.ChangeExemptions(unused); err != nil {
			return err
		}
	}
	return s.project.Recorder.Event(e)
}

// An opening is a run that has its record in the log and its branch.
type opening struct {
	branch     *recurve.Branch
	past, news []recurve.Event   // the news are the last of the past, and have not been shown
	end        evidence.Position // what the owner says after this is not in the past
	success    *recurve.Event    // the end of a resumed run that had succeeded, and to which nothing is added
}

// open needs the run's lock.
func (s *session) open(ctx context.Context) (o opening, err error) {
	p, name, head := s.project, evidence.RunStarted, s.Base
	history, err := p.Recorder.Log.Read()
	if err != nil {
		return o, err
	}
	o.end = history.End
	if s.Resumed != nil {
		past, err := s.reopen(ctx, history, &o)
		if err != nil {
			return o, err
		}
		name, head, p.Recorder.Run = evidence.RunResumed, past.Head(), past.ID
	} else if err := s.clearUp(ctx, history, &o); err != nil {
		return o, err
	}
	if o.branch, err = recurve.OpenBranch(p.Config, s.Branch, s.refs, head); err != nil {
		return o, err
	}
	if err = s.announce(ctx, name, &o); err != nil {
		err = errors.Join(err, o.branch.Close())
	}
	return o, err
}

// announce writes a new run's record before it makes the branch, so that every branch can be resumed.
func (s *session) announce(ctx context.Context, name string, o *opening) (err error) {
	p := s.project
	if s.Resumed != nil {
		err = o.branch.Place(ctx)
	} else {
		err = clone.CheckBranch(ctx, p.Repo, s.Branch)
	}
	if err != nil || o.success != nil {
		return err
	}
	if s.Waivers, err = p.Waivers(); err != nil {
		return err
	}
	end, err := p.Recorder.Append(evidence.Entry{Event: name, Fields: evidence.Started{
		Branch: s.Branch, Base: s.Base, Contract: s.contract.Files.Digest(), Agents: s.Agents, Limits: s.Limits, Sandbox: s.Sandbox,
		Exemptions: s.Exemptions, Waivers: s.Waivers, Agent: s.options.Agent, Refs: s.refs, WorkTree: p.Repo.Root, Process: orphan.Process,
	}})
	if err != nil || s.Resumed != nil {
		return err
	}
	p.Recorder.Run = end.Seq
	for _, e := range o.news {
		err = errors.Join(err, p.Recorder.Event(e))
	}
	return errors.Join(err, o.branch.Place(ctx))
}
