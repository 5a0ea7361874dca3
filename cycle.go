package recurve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A turn is one agent's go at an item, and the event that will report it.
type turn struct {
	Event
	from, tree world.Tree
	blocked    string
	whole      bool // all of the tree is in a commit
}

// cycle gives the current item, or a new one, one try.
func (r *run) cycle(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.item == nil {
		if err := r.agenda.refresh(ctx, r.green); err != nil {
			return err
		}
		if r.item = r.agenda.pick(); r.item == nil {
			return halt{NeedsOwner, nil}
		}
	}
	if r.Cycles >= r.Limits.Cycles {
		return halt{OutOfCycles, nil}
	}
	r.Cycles++
	before := r.green
	if err := r.take(ctx, r.item, r.judge); err != nil {
		return err
	}
	r.attack(ctx, closed(before, r.green))
	return nil
}

// take runs a turn and has it judged. However that ends, the candidate is committed or saved.
func (r *run) take(ctx context.Context, it *item, judge func(context.Context, *turn, sense.Candidate) error) error {
	t := &turn{Event: Event{Event: TurnStarted, Cycle: r.Cycles, Role: it.role, Item: it.name}, from: r.from}
	r.emit(t.Event)
	t.Event.Event = TurnEnded
	err := r.act(ctx, it, t)
	if err == nil {
		rules := it.rules()
		rules.Exemptions = r.Exemptions
		err = judge(ctx, t, sense.Candidate{Tree: t.tree, Rules: rules, Green: r.green, Head: r.head})
	}
	if t.tree != "" && t.tree != t.from && !t.whole {
		name := fmt.Sprint("cycle-", t.Cycle, lo.Ternary(t.Role == actor.Adversary, fmt.Sprint("-adversary-", len(r.Saved)+1), ""))
		var saveErr error
		if t.Ref, saveErr = r.World.Save(context.WithoutCancel(ctx), t.tree, name, savedMessage(t.Event)); saveErr != nil {
			return errors.Join(err, saveErr)
		}
		r.Saved = append(r.Saved, t.Ref)
	}
	if t.blocked != "" {
		r.ask(t.Item, t.blocked, t.Ref)
	}
	t.Outcome = lo.CoalesceOrEmpty(t.Outcome, Dropped)
	r.emit(t.Event)
	return err
}

func (r *run) act(ctx context.Context, it *item, t *turn) error {
	brief, err := it.brief(ctx, r.green, r.current)
	if err != nil {
		return err
	}
	brief.Tries, brief.Carried = r.tries, r.from != r.green.Tree
	var reply actor.Reply
	var actErr error
	product, err := r.World.Work(ctx, r.green, r.from, func(checkout job.Runner) { reply, actErr = r.call(ctx, checkout, it, brief) })
	t.tree, t.Notes = product.Tree, ignoredNotes(product.Ignored)
	if errors.Is(err, world.ErrUnreadable) {
		t.tree, t.Notes, err = r.from, []string{err.Error()}, nil
	}
	const lastWords = 200
	t.blocked, t.Said = reply.Blocked, lo.Ellipsis(text.Line(lo.LastOrEmpty(strings.Split(strings.TrimSpace(reply.Output), "\n"))), lastWords)
	if failure, ok := errors.AsType[*actor.Failure](actErr); ok && err == nil {
		if failure.Fault == actor.Unstartable && t.tree == t.from {
			return halt{AgentFailed, []string{failure.Error(), "check the agent's command: it runs with `sh -c` in a checkout of the committed files"}}
		}
		t.Notes, t.Said, actErr = append(t.Notes, failure.Error()), "", nil
	}
	return errors.Join(err, actErr)
}

func (r *run) call(ctx context.Context, checkout job.Runner, it *item, brief prompt.Brief) (actor.Reply, error) {
	return r.Actors[brief.Role].Act(ctx, checkout, actor.Turn{
		Role: brief.Role, Item: it.name, Cycle: r.Cycles, Prompt: brief.String(), Limit: time.Duration(r.Limits.Turn),
	})
}

// handOver parks the item for the owner. That adds no vector.
func (r *run) handOver(t *turn) {
	t.Outcome, t.Said, t.Notes = Blocked, "", append(t.Notes, t.blocked)
	r.agenda.park(r.item.key)
	r.revert()
	r.decision = controller.Decision{Verdict: controller.Continue}
}

// judge settles a builder's or an author's candidate.
func (r *run) judge(ctx context.Context, t *turn, c sense.Candidate) error {
	if t.blocked != "" {
		r.handOver(t)
		return nil
	}
	var j sense.Judgement
	if t.Outcome = Unchanged; t.tree != t.from {
		var err error
		if j, err = r.Sensor.Judge(ctx, c); err != nil {
			t.Outcome = Dropped
			return err
		}
		r.refused = append(r.refused, j.Crossings...)
		t.Outcome, t.Offers = lo.Ternary(j.Measurement == nil, Discarded, Carried), j.Offers
	}
	for _, id := range lo.Without(j.Flaky, r.flaky...) {
		r.flaky = append(r.flaky, id)
		r.agenda.park(id)
		r.ask(id, "it is flaky, on the last green too; mend it, or make it optional", "")
	}
	if t.blocked = unprovable(j.Measurement); t.blocked != "" {
		for _, id := range sense.IDs(r.green.Unmet()) { // this candidate answers them all
			r.agenda.park(id)
		}
	}
	if err := r.prove(ctx, t, &j); err != nil {
		t.Outcome = Dropped
		return err
	} else if t.blocked != "" {
		r.handOver(t)
		return nil
	}
	if j.Measurement != nil {
		r.from, r.current, t.Measurement = j.Candidate, j.Measurement, j.Measurement
	}
	r.decide(r.current, &t.Event)
	if r.decision.Keeps() && j.Measurement != nil {
		r.agenda.progress()
		return r.checkpoint(ctx, t, j)
	}
	if t.Outcome == Carried && r.decision.Verdict != controller.Continue {
		t.Outcome = Dropped
	}
	t.Notes = slices.Concat(t.Notes, whyNot(t.Outcome, j, r.green, r.item))
	r.tries = append(r.tries, prompt.Try{Cycle: t.Cycle, Notes: slices.Concat(t.Notes, offerNotes(j.Offers))})
	return nil
}

// unprovable asks the owner about a candidate whose only fault is that a check cannot be made to fail; or returns "".
func unprovable(m *sense.Measurement) string {
	if m == nil || len(m.Unmet()) == 0 || !lo.EveryBy(m.Unmet(), func(r *sense.Result) bool { return r.Faulty }) {
		return ""
	}
	return strings.Join(unmetNotes(m.Unmet()), "\n")
}

// checkpoint makes a judged candidate the last green.
func (r *run) checkpoint(ctx context.Context, t *turn, j sense.Judgement) error {
	t.Echoes, t.Exempted = j.Echoes, j.Exempted
	commit, err := r.World.Checkpoint(context.WithoutCancel(ctx), j.Measurement.Tree, commitMessage(t.Event, r.green, j.Measurement))
	if err != nil {
		t.Outcome = Dropped
		return err
	}
	t.Outcome, t.Commit, t.whole = Committed, commit, j.Candidate == t.tree
	if ids := sense.IDs(closed(r.green, j.Measurement)); len(ids) > 0 {
		t.Notes = append(t.Notes, "closes "+text.List(ids, mostListed))
	}
	if added := lo.Without(j.Measurement.Frontier(), r.green.Frontier()...); len(added) > 0 {
		t.Notes = append(t.Notes, "leaves uncovered "+text.List(added, mostListed))
	}
	r.green, r.head, r.Exemptions = j.Measurement, commit, lo.Without(r.Exemptions, j.Exempted...)
	r.Commits, r.refused = r.Commits+1, nil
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
