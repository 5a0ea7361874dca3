package verify

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// sentBack starts every refusal to stop. Some agents hand that to the prompt hook, as if the user had said it.
const sentBack = "recurve: the work is not done"

// BeginTurn notes what the work tree holds when the user prompts an agent.
func BeginTurn(ctx context.Context, repo *world.Repo, event protocol.Event) error {
	if strings.Contains(event.Prompt, sentBack) {
		return nil
	}
	start, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	before, err := pin.ReadDesk(repo)
	if err != nil {
		return err
	}
	pinned, err := before.Hold(ctx, repo)
	if err != nil {
		return err
	}
	return pin.ChangeDesk(repo, func(d *pin.Desk) {
		t := pin.Turn{Pin: pinned, Start: start, Taken: d.Taken}
		if last, known := d.Turns[event.Session]; known && !last.Clean {
			t.Pin = last.Pin
		}
		d.Keep(event.Session, t)
	})
}

// EndTurn sends the agent back for as long as the controller says to go on.
func EndTurn(ctx context.Context, p *project.Project, event protocol.Event) (protocol.Answer, error) {
	d, err := pin.ReadDesk(p.Repo)
	if err != nil {
		return protocol.Answer{}, err
	}
	t, base, err := pin.TurnOf(ctx, p.Repo, d, event.Session)
	if err != nil {
		return protocol.Answer{}, err
	}
	own, found, err := shares(ctx, p, t, base)
	if err != nil {
		return protocol.Answer{}, err
	}
	var answer protocol.Answer
	if len(own) == 0 && t.Taken == d.Taken && len(t.History) == 0 {
		t.Clean = t.Clean || base == p.Repo.Head
	} else if why := actor.Blocked(event.Reply, ""); why != "" {
		t.Clean, answer.Notice = false, "recurve: unverified. The agent says that it is blocked: "+text.Line(why)
	} else {
		lane := lo.Ternary(t.Taken != d.Taken || lo.HasKey(d.Items, d.Lane), d.Lane, "")
		if answer, err = decideTurn(ctx, p, &t, lane, own, found); err != nil {
			return answer, err
		}
	}
	if answer.Refusal == "" {
		t.Start, t.Taken, t.History = p.Tree, d.Taken, nil
	}
	// A refusal that could not be counted might never end.
	return answer, pin.ChangeDesk(p.Repo, func(d *pin.Desk) { d.Keep(event.Session, t) })
}

// shares sorts the files that differ from the base into the turn's own, and those that it found so.
func shares(ctx context.Context, p *project.Project, t pin.Turn, base world.Commit) (own, found []string, err error) {
	changed, err := p.ChangedSince(ctx, base)
	if err != nil || t.Start == "" {
		return changed, nil, err
	}
	touched, err := p.Changed(ctx, t.Start)
	mine := lo.Keyify(touched)
	own, found = lo.FilterReject(changed, func(name string, _ int) bool { return lo.HasKey(mine, name) })
	return own, found, err
}

func decideTurn(ctx context.Context, p *project.Project, t *pin.Turn, lane string, own, found []string) (protocol.Answer, error) {
	v, err := judgeTurn(ctx, p, Options{Owner: lane, pin: &t.Pin, quick: true}, own, found)
	if err != nil {
		return protocol.Answer{}, err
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
		return protocol.Answer{Notice: v.notice()}, nil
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
		return protocol.Answer{Refusal: text.Shorten(fmt.Sprintf("%s.\nStart at %s\n\n%s", sentBack, v.Fixes[0], brief), longest)}, err
	}
	return protocol.Answer{Notice: fmt.Sprintf("recurve: NOT done: %s. %s to fix, first %s", why, text.Count(len(v.Fixes), "thing"), v.Fixes[0])}, err
}

// judgeTurn excuses what the turn found, so that no agent is told to undo the owner's edits.
func judgeTurn(ctx context.Context, p *project.Project, o Options, own, found []string) (v Verification, err error) {
	if o.excused, err = p.Exemptions(); err != nil {
		return v, err
	}
	for _, name := range found {
		o.excused = append(o.excused, sense.Exemption{Path: name}, sense.Exemption{Path: name, Rule: fidelity.Secret})
	}
	if v, err = Work(ctx, p, o); err == nil || ctx.Err() != nil {
		return v, err
	}
	// A contract that cannot be used is the agent's to mend, if the agent changed it.
	for _, name := range own {
		if claims.InContract(name) && !claims.IsRecorded(name) {
			v.Crossings = append(v.Crossings, world.Crossing{Path: name, Rule: world.RuleBoundary, Why: InContract})
		}
	}
	return Verification{Crossings: v.Crossings, Fixes: lo.Map(v.Crossings, CrossingFix)}, lo.Ternary(len(v.Crossings) > 0, nil, err)
}

// InContract is why a file of the contract may not be changed.
const InContract = "it is part of the contract"
