package cli

import (
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// endings explains each reason for which a run can end.
var endings = map[controller.Reason]string{
	controller.Done:         "every required claim holds and the frontier is empty, in a measurement that reused nothing",
	controller.Diverged:     "every last try accepted a counterexample",
	controller.Thrashing:    "every last try broke something that held",
	controller.Unmeasurable: "no last try could be measured",
	controller.Flat:         "the last tries got no closer",
	recurve.NeedsOwner:      "what is left needs you",
	recurve.OutOfCycles:     "the limit of cycles is reached",
	recurve.OutOfHours:      "the limit of hours is reached",
	recurve.Interrupted:     "the run was stopped by a signal",
	recurve.AgentFailed:     "the agent could not be started",
	recurve.Failed:          "recurve could not go on",
}

func (a *app) event(e recurve.Event) {
	switch e.Event {
	case recurve.BaseMeasured:
		a.say("\n%s %s", strong("base"), e.Vector)
	case recurve.TurnStarted:
		a.say("\n%s the %s works on %s", strong(fmt.Sprint("cycle ", e.Cycle, ":")), e.Role, text.Line(e.Item))
		a.progress("waiting for the "+string(e.Role), 0, 0)
	case recurve.TurnEnded:
		a.turn(e)
	case recurve.RunEnded:
		a.say("\n%s (%s) after %s: %s.", word(e.Verdict), e.Reason, text.Count(e.Cycles, "cycle"), endings[e.Reason])
		a.notes(e.Notes)
		for _, alert := range e.Alerts {
			a.say("\n%s %s", bad("Alert:"), text.Line(alert))
		}
		for _, q := range e.Questions {
			a.say("\n%s\n%s", strong("For you, on "+text.Line(q.Item)+":"), text.Indent(job.Shorten(q.Text, 2000), 2))
			if q.Ref != "" {
				a.say("  The edit that goes with it: git show %s", q.Ref)
			}
		}
	}
}

func (a *app) turn(e recurve.Event) {
	if e.Said != "" {
		a.say("  %s", faint("it said: "+e.Said))
	}
	a.say("  %s", strings.TrimSpace(word(e.Outcome)+" "+e.Commit.Short()))
	for _, offer := range e.Offers {
		e.Notes = append(e.Notes, offer.String())
	}
	if e.Proof != nil && e.Outcome == recurve.Committed {
		e.Notes = append(e.Notes, "the prover said "+e.Proof.String())
	}
	for _, exemption := range e.Exempted {
		e.Notes = append(e.Notes, "uses up the exemption for "+exemption.String())
	}
	if len(e.Echoes) > 0 {
		e.Notes = append(e.Notes, "its code repeats literals of the tests: "+text.List(e.Echoes, 6))
	}
	a.notes(e.Notes)
	if e.Verdict != "" {
		a.say("  %s %s", word(e.Verdict), faint(e.Vector.String()))
	}
}

func (a *app) notes(notes []string) {
	for _, note := range notes {
		a.say("  - %s", text.Indent(job.Shorten(note, 1000), 4)[4:])
	}
}

func (a *app) nextSteps(run *project.Run, end recurve.Event) {
	branch := text.Line(run.Branch)
	if end.Commits == 0 {
		a.say("\nThe branch %s holds no new commit.", branch)
	} else {
		a.say("\nThe branch %s holds %s%s.", branch, text.Count(end.Commits, "certified commit"), lo.Ternary(end.Verdict == controller.StopSuccess, "", ", short of the goal"))
		a.table("  ", [][]string{{"review", "git log -p " + run.Base.Short() + ".." + branch}, {"merge", "git merge " + branch}})
	}
	if len(end.Saved) > 0 {
		a.say("What was not committed is kept: git for-each-ref %s", path.Dir(end.Saved[0]))
	}
}
