package recurve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/prompt"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A run is the state of a loop.
type run struct {
	Loop
	base     world.Commit
	tree     world.Tree
	contract *claims.Contract

	mu         sync.Mutex // the meter emits events too
	memory     Memory
	unrecorded error

	meter     meter
	overspent bool // an agent was stopped for the budget
	orders    orders

	green *sense.Measurement

	state     controller.State
	decision  controller.Decision
	agenda    *agenda.Agenda
	approvals map[int]bool // the questions whose approval has had its turn
	flaky     []string     // claims that fail now and then whatever the agent does

	// The work on the current item.
	item    *item
	from    world.Tree // where its next try starts
	current *sense.Measurement
	tries   []prompt.Try
	left    *Event // the unfinished try with which the run was resumed

	refused []world.Crossing // since the last commit
}

func newRun(l Loop, base world.Commit, tree world.Tree, contract *claims.Contract) *run {
	r := &run{Loop: l, base: base, tree: tree, contract: contract, memory: Recall(l.Past), agenda: agenda.New(), approvals: map[int]bool{}}
	r.meter.before, r.left, r.Past = r.memory.Spent, r.memory.Unfinished, nil
	r.Sensor.Waive(r.Waivers)
	r.followQuestions()
	return r
}

// mem is what the run knows so far.
func (r *run) mem() Memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.memory
}

// head is the commit of the last green.
func (r *run) head() world.Commit { return cmp.Or(r.mem().Head, r.base) }

func (r *run) emit(e Event) Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	// After a gap, only the end is recorded, so that the record still shows where to resume.
	if e.Spent = r.meter.read(); r.Record != nil && (r.unrecorded == nil || e.Event == RunEnded) {
		r.unrecorded = cmp.Or(r.unrecorded, r.Record(e))
	}
	if r.memory.note(e); r.Observe != nil {
		r.Observe(e)
	}
	return e
}

// recorded is why not every event has been kept, or nil.
func (r *run) recorded() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.unrecorded
}

func (r *run) alert(format string, args ...any) {
	r.emit(Event{Event: AlertRaised, Alert: fmt.Sprintf(format, args...)})
}

func (r *run) start(ctx context.Context) error {
	if err := r.measureBase(ctx); err != nil {
		return err
	}
	if err := r.takeUp(ctx); err != nil {
		return err
	}
	faulty := lo.Filter(r.green.Unmet(), func(result *sense.Result, _ int) bool { return result.Faulty })
	for _, result := range faulty {
		r.ask(Question{Kind: AskCheck, Item: result.ID, Text: result.Reason, Claims: []string{result.ID}, Faulty: []string{result.ID}})
	}
	if len(faulty) > 0 {
		return halt{NeedsOwner, nil}
	}
	if r.Admitted != nil {
		return r.Admitted()
	}
	return nil
}

// measureBase finds the last green. That of a resumed run is measured against the base, for which the run still answers.
func (r *run) measureBase(ctx context.Context) error {
	m, err := r.Sensor.Start(ctx, r.tree, r.base, r.contract, sense.Incremental)
	switch {
	case err != nil:
	case r.head() != r.base:
		c := sense.Candidate{Green: m, Head: r.head(), Rules: sense.Rules{Exemptions: r.mem().Exempted}}
		if c.Tree, err = r.World.Tree(ctx); err == nil {
			m, err = r.Sensor.Remeasure(ctx, c)
		}
	case m.Vector.Zero():
		m, err = r.Sensor.Start(ctx, r.tree, r.base, r.contract, sense.Final)
	}
	if err == nil {
		r.green = m
	}
	return err
}

// restart begins the controller's history at the last green.
func (r *run) restart() {
	r.revert()
	r.state = controller.State{}
	r.agenda.Progress()
	r.closeMoot()
	e := Event{Event: BaseMeasured, Commit: r.head(), Measurement: r.green}
	r.decide(r.green, &e)
	r.emit(e)
}

// vector is what the controller is told of a measurement.
func (r *run) vector(m *sense.Measurement) controller.Vector {
	v := m.Vector
	for _, result := range lo.Filter(m.Results, func(result *sense.Result, _ int) bool { return lo.Contains(r.flaky, result.ID) }) {
		if result.Flaky {
			v.Regressed -= lo.Ternary(result.Counts == sense.CountRegressed, 1, 0)
			v.Broken -= lo.Ternary(result.Counts == sense.CountBroken, 1, 0)
			v.Open -= lo.Ternary(result.Counts == sense.CountOpen, 1, 0)
		}
		if result.Status == sense.Green && r.waived(result) { // it passed by luck
			v.Waived++
		}
	}
	v.Open -= len(forOwner(m)) // or work that voids the owner's word could never be a best
	v.Alternatives = r.agenda.Alternatives()
	return v
}

func (r *run) next(v controller.Vector) (controller.State, controller.Decision) {
	return r.state.Next(v, controller.Limits{Patience: r.Limits.Patience, Pivots: r.Limits.Pivots})
}

// decide gives the controller a measurement, and notes its answer in e.
func (r *run) decide(m *sense.Measurement, e *Event) {
	v := r.vector(m)
	r.state, r.decision = r.next(v)
	said := r.decision
	// A flaky claim costs the candidate nothing, but no success can rest on it.
	unsure := slices.ContainsFunc(m.Results, func(result *sense.Result) bool { return lo.Contains(r.flaky, result.ID) && !r.waived(result) })
	if said.Finishes() && (unsure || len(forOwner(m)) > 0 || m.Rigour != sense.Final) {
		r.decision = controller.Decision{Verdict: controller.Continue, Reason: controller.Best}
	}
	// Points that neither the author nor the builder could cover go to the owner, as does a run whose claims all wait for answers.
	if said.Verdict == controller.StopRevert && (len(r.green.Doable()) == 0 || len(r.item.Claims) == 0 && r.agenda.Parks()) {
		r.decision = controller.Decision{Verdict: Halt, Reason: NeedsOwner}
	}
	e.Vector, e.Verdict, e.Reason = &v, r.decision.Verdict, r.decision.Reason
	if said != r.decision {
		e.Overruled = &said
	}
}

// revert goes back to the last green, with no item. Every candidate is saved already.
func (r *run) revert() {
	r.item, r.from, r.current, r.tries = nil, r.green.Tree, r.green, nil
}
