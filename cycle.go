package recurve

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// An item is the work in hand.
type item struct {
	*agenda.Item
	approval *Settled // what its first turn measures, in place of an agent's work
	left     *Event   // or the end of an unfinished try, which its first turn measures
}

// picked returns the agenda's next item, or nil.
func (r *run) picked() *item {
	if it := r.agenda.Pick(); it != nil {
		return &item{Item: it}
	}
	return nil
}

// A turn is one go at an item, and the event that will report it.
type turn struct {
	Event
	item       *item
	approval   *Settled // set if the owner's approval stands in for the agent
	from, tree world.Tree
	blocked    string    // why the agent gave up
	question   *Question // to ask once the candidate has its ref
	whole      bool      // all of the tree is in a commit
	unread     bool      // the checkout holds work that could not be read
}

// cycle gives the current item, or a new one, one try.
func (r *run) cycle(ctx context.Context) error {
	if err := cmp.Or(ctx.Err(), r.World.Tidy(ctx, append(r.green.Trees(), r.tree, r.from)...)); err != nil {
		return err
	}
	if r.item == nil {
		if err := r.agenda.Refresh(ctx, r.green); err != nil {
			return err
		}
		for _, next := range []func() *item{r.approved, r.unfinished, r.picked} {
			if r.item = next(); r.item != nil {
				break
			}
		}
	}
	cycle := r.mem().Cycles + 1
	switch _, overBudget := r.budget(); {
	case r.item == nil:
		return halt{NeedsOwner, nil}
	case r.item.approval != nil: // it takes no agent
	case r.item.left != nil: // nor does this, and it belongs to the cycle that made it
		cycle = max(r.mem().Cycles, r.item.left.Cycle)
	case overBudget != nil:
		return overBudget
	case r.mem().Cycles >= r.Limits.Cycles:
		return halt{OutOfCycles, nil}
	}
	before := r.green
	if err := r.take(ctx, cycle, r.item, r.judge); err != nil {
		return err
	}
	return r.attack(ctx, closed(before, r.green))
}

// take runs a turn and has it judged. However that ends, the candidate is committed or saved; or else the turn stays open.
func (r *run) take(ctx context.Context, cycle int, it *item, judge func(context.Context, *turn, sense.Candidate) error) (err error) {
	t := &turn{Event: Event{Event: TurnStarted, Cycle: cycle, Role: it.Role, Item: it.Name}, item: it, from: r.from}
	if t.approval, it.approval = it.approval, nil; t.approval != nil {
		t.Answer = &t.approval.Answer
	}
	if it.left != nil {
		t.Resumes, t.Free, it.left = it.left.Ref, cycle > r.mem().Cycles, nil
	}
	r.emit(t.Event)
	switch t.Event.Event = TurnEnded; {
	case t.approval != nil:
		err = r.restore(ctx, t, t.approval)
	case t.Resumes != "":
		err = r.bringBack(ctx, t, t.Resumes)
	default:
		err = r.act(ctx, t)
	}
	if t.unread {
		return err
	} else if err == nil {
		err = judge(ctx, t, sense.Candidate{Tree: t.tree, Rules: it.Rules(slices.Concat(it.Pinned, r.Exemptions)), Green: r.green, Head: r.head()})
	}
	// A question shows all that would be measured, also what was only carried into this turn.
	if t.tree != "" && !t.whole && (t.tree != t.from || t.question != nil && t.Outcome == Blocked && t.tree != r.green.Tree) {
		var saveErr error
		if t.Ref, saveErr = r.World.Save(context.WithoutCancel(ctx), t.tree, savedName(t.Event, r.mem()), savedMessage(t.Event)); saveErr != nil {
			return saveErr
		}
	}
	t.Outcome = lo.CoalesceOrEmpty(t.Outcome, Dropped)
	r.finish(t)
	return err
}

// finish reports a turn, and what follows from it for the owner.
func (r *run) finish(t *turn) {
	if r.emit(t.Event); t.Outcome == Committed {
		r.closeMoot()
	}
	if t.question != nil {
		t.question.Ref = t.Ref
		r.ask(*t.question)
	}
}

func savedName(e Event, m Memory) string {
	return fmt.Sprint("cycle-", e.Cycle, lo.Ternary(e.Role == actor.Adversary, fmt.Sprint("-adversary-", len(m.Saved)+1), ""))
}

// checkpoint makes a judged candidate the last green.
func (r *run) checkpoint(ctx context.Context, t *turn, j sense.Judgement) error {
	t.Echoes, t.Exempted, t.Free = j.Echoes, j.Exempted, false
	message := commitMessage(t.Event, r.green, j.Measurement)
	commit, err := r.World.Checkpoint(context.WithoutCancel(ctx), j.Measurement.Tree, message, func(commit world.Commit) error {
		e := t.Event
		e.Event, e.Outcome, e.Commit, e.Tree, e.Measurement = CommitCertified, Committed, commit, t.tree, nil
		r.emit(e)
		return r.recorded()
	})
	if err != nil {
		t.drop()
		return err
	}
	t.Outcome, t.Commit, t.whole = Committed, commit, j.Candidate == t.tree
	t.Notes = append(t.Notes, gainNotes(r.green, j.Measurement)...)
	r.green, r.Exemptions, r.refused = j.Measurement, lo.Without(r.Exemptions, j.Exempted...), nil
	r.revert()
	if dropped := offerNotes(j.Offers); len(dropped) > 0 { // or the author would write the same tests again
		r.tries = []prompt.Try{{Cycle: t.Cycle, Notes: dropped, Committed: true}}
	}
	return nil
}

// closed lists the claims that were unmet before and hold now.
func closed(before, now *sense.Measurement) []*sense.Result {
	unmet := lo.Keyify(sense.IDs(before.Unmet()))
	return lo.Filter(now.Results, func(r *sense.Result, _ int) bool { return r.Status == sense.Green && lo.HasKey(unmet, r.ID) })
}
