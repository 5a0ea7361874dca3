package project

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/hook"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A turn is what an agent in the user's checkout does between the user's prompt and its own stop.
type turn struct {
	Pin     pin.Pin             `json:"pin"`
	Start   world.Tree          `json:"start"` // what this holds is not the turn's doing
	Taken   int                 `json:"taken"` // the desk's count at the start
	History []controller.Vector `json:"history,omitempty"`
	Clean   bool                `json:"clean"` // it ended within the boundary, so the next turn may start from HEAD
	At      time.Time           `json:"at"`
}

// sentBack starts every refusal to stop. Some agents hand that to the prompt hook, as if the user had said it.
const sentBack = "recurve: the work is not done"

func beginTurn(ctx context.Context, repo *world.Repo, event hook.Event) error {
	if strings.Contains(event.Prompt, sentBack) {
		return nil
	}
	start, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	before, err := readDesk(repo)
	if err != nil {
		return err
	}
	pinned, err := before.hold(ctx, repo)
	if err != nil {
		return err
	}
	return changeDesk(repo, func(d *desk) {
		t := turn{Pin: pinned, Start: start, Taken: d.Taken}
		if last, known := d.Turns[event.Session]; known && !last.Clean {
			t.Pin = last.Pin
		}
		d.keep(event.Session, t)
	})
}

func (d *desk) keep(session string, t turn) {
	const forgotten = 30 * 24 * time.Hour
	maps.DeleteFunc(d.Turns, func(_ string, old turn) bool { return time.Since(old.At) > forgotten })
	t.At = time.Now()
	d.Turns[session] = t
}

// turnOf finds a session's turn and its base. Where no prompt was seen, all since the base is the turn's doing.
func turnOf(ctx context.Context, repo *world.Repo, d desk, session string) (t turn, base world.Commit, err error) {
	t, known := d.Turns[session]
	if !known {
		t.Taken = d.Taken - len(d.Items)
		if t.Pin, err = d.hold(ctx, repo); err != nil {
			return t, "", err
		}
	}
	base, err = baseOf(ctx, repo, &t.Pin)
	return t, base, err
}

// endTurn sends the agent back for as long as the controller says to go on.
func (p *Project) endTurn(ctx context.Context, event hook.Event) (hook.Answer, error) {
	d, err := readDesk(p.Repo)
	if err != nil {
		return hook.Answer{}, err
	}
	t, base, err := turnOf(ctx, p.Repo, d, event.Session)
	if err != nil {
		return hook.Answer{}, err
	}
	own, found, err := p.shares(ctx, t, base)
	if err != nil {
		return hook.Answer{}, err
	}
	var answer hook.Answer
	if len(own) == 0 && t.Taken == d.Taken && len(t.History) == 0 {
		t.Clean = t.Clean || base == p.Repo.Head
	} else if why := actor.Blocked(event.Reply, ""); why != "" {
		t.Clean, answer.Notice = false, "recurve: unverified. The agent says that it is blocked: "+text.Line(why)
	} else {
		lane := lo.Ternary(t.Taken != d.Taken || lo.HasKey(d.Items, d.Lane), d.Lane, "")
		if answer, err = p.decideTurn(ctx, &t, lane, own, found); err != nil {
			return answer, err
		}
	}
	if answer.Refusal == "" {
		t.Start, t.Taken, t.History = p.tree, d.Taken, nil
	}
	// A refusal that could not be counted might never end.
	return answer, changeDesk(p.Repo, func(d *desk) { d.keep(event.Session, t) })
}

// shares sorts the files that differ from the base into the turn's own, and those that it found so.
func (p *Project) shares(ctx context.Context, t turn, base world.Commit) (own, found []string, err error) {
	changed, err := p.changedSince(ctx, base)
	if err != nil || t.Start == "" {
		return changed, nil, err
	}
	touched, err := p.Repo.Diff(ctx, t.Start, p.tree)
	mine := lo.KeyBy(touched, func(c world.Change) string { return c.Path })
	own, found = lo.FilterReject(changed, func(name string, _ int) bool { return lo.HasKey(mine, name) })
	return own, found, err
}

func (p *Project) decideTurn(ctx context.Context, t *turn, lane string, own, found []string) (hook.Answer, error) {
	v, err := p.judgeTurn(ctx, VerifyOptions{Owner: lane, pin: &t.Pin, quick: true}, own, found)
	if err != nil {
		return hook.Answer{}, err
	}
	limits, vector := claims.DefaultSettings().Limits, lo.FromPtr(v.Vector)
	if m := lo.CoalesceOrEmpty(v.measured, v.before); m != nil {
		limits = m.Contract.Settings.Limits
	}
	if v.Lane != nil {
		vector = v.Lane.Vector
	} else if v.Vector == nil { // it counts as the base, and one thing more to mend
		vector = lo.FromPtr(v.before).Vector
		vector.Broken++
	}
	t.History, t.Clean = append(t.History, vector), v.Base != "" && len(v.Crossings)+len(v.Exempted) == 0 && !v.needsPin
	decision := controller.Decide(t.History, controller.Limits{Patience: limits.Patience})
	if v.Settled() {
		trail, err := t.Pin.Follow(ctx, p.Repo)
		if err != nil {
			return hook.Answer{}, err
		}
		return hook.Answer{Notice: settledNotice(v, trail.Away())}, nil
	}
	item, brief, err := assign(ctx, v)
	var why string
	switch {
	case item == "":
		why = "what is left needs you"
	case decision.Verdict != controller.Continue:
		why = fmt.Sprintf("the controller says %s (%s), and nothing was reverted", decision.Verdict, decision.Reason)
	case len(t.History) > limits.Cycles:
		why = "the agent has had its " + text.Count(limits.Cycles, "cycle")
	default:
		const longest = 9000 // Claude Code takes 10,000 characters
		return hook.Answer{Refusal: job.Shorten(fmt.Sprintf("%s.\nStart at %s\n\n%s", sentBack, v.Fixes[0], brief), longest)}, err
	}
	return hook.Answer{Notice: fmt.Sprintf("recurve: NOT done: %s. %s to fix, first %s", why, text.Count(len(v.Fixes), "thing"), v.Fixes[0])}, err
}

// judgeTurn excuses what the turn found, so that no agent is told to undo the owner's edits.
func (p *Project) judgeTurn(ctx context.Context, o VerifyOptions, own, found []string) (v Verification, err error) {
	if o.excused, err = p.Exemptions(); err != nil {
		return v, err
	}
	for _, name := range found {
		o.excused = append(o.excused, sense.Exemption{Path: name}, sense.Exemption{Path: name, Rule: fidelity.Secret})
	}
	if v, err = p.Verify(ctx, o); err == nil || ctx.Err() != nil {
		return v, err
	}
	// A contract that cannot be used is the agent's to mend, if the agent changed it.
	for _, name := range own {
		if claims.InContract(name) && !claims.IsRecorded(name) {
			v.Crossings = append(v.Crossings, world.Crossing{Path: name, Rule: world.RuleBoundary, Why: inContract})
		}
	}
	return Verification{Crossings: v.Crossings, Fixes: lo.Map(v.Crossings, crossingFix)}, lo.Ternary(len(v.Crossings) > 0, nil, err)
}

const inContract = "it is part of the contract"

func settledNotice(v Verification, away bool) string {
	switch edited := lo.Uniq(lo.Map(v.Exempted, func(e sense.Exemption, _ int) string { return e.Path })); {
	case len(edited) > 0:
		return "recurve: unverified. The checks pass, but only you can accept the changes to " + text.List(edited, 5) + "; review them, and run `recurve approve`."
	case v.Base == "":
		return "recurve: unverified. The checks pass, but " + noBase + "."
	case away && v.before == nil:
		return "recurve: unverified. The checks pass, but the agent has left the branch that the work started on, and has changed nothing here; switch back, and run `recurve verify`."
	case !v.Done:
		return fmt.Sprintf("recurve: the lane of %s is done. The whole is not: %s.", text.Line(v.Lane.Owner), v.Vector)
	case v.Vector.Waived > 0:
		return "recurve: done, but for " + text.Count(v.Vector.Waived, "waived claim") + "."
	}
	return "recurve: done. Nothing is open among " + text.Count(v.Claims, "claim") + ", and the frontier is empty."
}
