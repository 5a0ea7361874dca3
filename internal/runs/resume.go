package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/orphan"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
)

// Resumed is how far a run had got.
type Resumed struct {
	Cycles    int           `json:"cycles"`
	Commits   int           `json:"commits"`
	Spent     recurve.Spend `json:"spent"`
	Questions []int         `json:"questions,omitempty"` // the open ones

	id int
}

// planResume takes the base, the contract, the limits and the agent from the log. The work tree has no say.
func (r *Run) planResume(ctx context.Context) error {
	p := r.project
	past, err := p.LatestRun(r.options.Branch)
	if err != nil {
		return err
	}
	if past.WorkTree != p.Repo.Root && past.Memory().Open != nil && lo.T2(os.Stat(past.WorkTree)).B == nil {
		return fmt.Errorf("the run on %s was cut short in another work tree, which has its unfinished work; resume it with `recurve -C %s run --resume`", past.Branch, past.WorkTree)
	}
	if r.options.Agent = cmp.Or(r.options.Agent, past.Agent); strings.Contains(r.options.Agent, fidelity.Redacted) {
		return project.Usagef("the agent's command holds a secret, which the log does not keep; pass --agent again")
	}
	m := past.Memory()
	r.Branch, r.Base, r.Limits, r.refs = past.Branch, past.Base, past.Limits, cmp.Or(past.Refs, recurve.FreeRefs(ctx, p.Repo, past.Branch))
	r.Resumed = &Resumed{m.Cycles, m.Commits, m.Spent, lo.Map(m.Questions, func(q recurve.Question, _ int) int { return q.ID }), past.ID}
	if r.tree, err = p.Repo.TreeOf(ctx, r.Base); err != nil {
		return fmt.Errorf("the run's base %s cannot be read (%w); start a new run", r.Base.Short(), err)
	}
	if r.contract, err = sense.LoadContract(ctx, p.Repo, r.tree); err != nil {
		return err
	}
	if _, err := p.Approved(r.contract); err != nil {
		return fmt.Errorf("another contract has been approved since the run on %s began; merge that branch, and start a new run", r.Branch)
	}
	return nil
}

// reopen reads the run again, now that no other process can be working on it.
func (s *session) reopen(ctx context.Context, history evidence.History, o *opening) (*project.PastRun, error) {
	past, err := project.SoundRun(history, s.Branch)
	if err != nil {
		return nil, err
	}
	if past.ID != s.Resumed.id {
		return nil, errors.New("another run has had this branch just now; try again")
	}
	if end := past.Memory().Ended; past.Ended && end != nil && end.Verdict == controller.StopSuccess {
		if _, err := evidence.Replay(history.Records.Of(past.ID)); err != nil {
			return nil, fmt.Errorf("the log's success is not to be relied on, as %w; start a new run", err)
		}
		o.success = end
	}
	// A later run may have been killed in the same checkout.
	if err := s.mendLast(ctx, history, past); err != nil {
		return nil, err
	}
	o.news, err = s.mend(ctx, past)
	o.past = past.Events
	return past, err
}

// clearUp makes way for a new run, which would overwrite what a killed one left in the checkout.
func (s *session) clearUp(ctx context.Context, history evidence.History, o *opening) error {
	const largest = 32 << 20
	log, why := s.project.Recorder.Log, fmt.Sprintf("it had grown past %d MiB", largest>>20)
	if d := history.Damage; d != nil {
		why = fmt.Sprintf("at line %d, %s", d.Line, d.Problem)
	} else if err := s.mendLast(ctx, history, nil); err != nil || history.End.Size < largest {
		return err
	}
	folder, err := log.SetAside(why)
	if o.end = (evidence.Position{}); history.Damage != nil {
		o.news = []recurve.Event{{Event: recurve.AlertRaised, Alert: "the evidence log was damaged (" + why + "), and is set aside in " + folder}}
		o.past = o.news
	}
	return err
}

// mendLast mends the last run of this work tree, unless that is the one to skip.
func (s *session) mendLast(ctx context.Context, history evidence.History, skip *project.PastRun) error {
	last, err := project.FindRun(history, func(started evidence.Started) bool { return started.WorkTree == s.project.Repo.Root })
	if last == nil || err != nil || skip != nil && skip.ID == last.ID {
		return err
	}
	ended, err := s.mend(ctx, last)
	for _, e := range ended {
		s.Note("the run on " + last.Branch + " was cut short" + lo.Ternary(e.Ref == "", "", "; its unfinished work is kept as "+e.Ref))
	}
	return err
}

// mend kills what a dead run has left, and ends its open turn, if it has one.
func (s *session) mend(ctx context.Context, past *project.PastRun) ([]recurve.Event, error) {
	p, memory := s.project, past.Memory()
	if orphan.KillOf(past.Process); memory.Open == nil {
		return nil, nil
	}
	if past.Torn && memory.Open.Event == recurve.TurnStarted { // what was lost may have said that the agent had started
		memory.Open.Event = recurve.AgentStarted
		memory.Open.Tree, _ = p.Repo.TreeOf(ctx, past.Head())
	}
	branch, err := recurve.OpenBranch(p.Config, past.Branch, past.Refs, past.Head())
	if err != nil {
		return nil, err
	}
	defer branch.Close()
	e, err := branch.Mend(ctx, memory, s.contract.Settings)
	if err == nil {
		err = p.Say(past.ID, e)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot save the unfinished work of the run on %s, which is still in recurve's cache: %w", past.Branch, err)
	}
	past.Events = append(past.Events, e)
	return []recurve.Event{e}, nil
}
