package cli

import (
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/runs"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

func (a *app) event(e recurve.Event) {
	switch e.Event {
	case recurve.BaseMeasured:
		a.say("\n%s %s", strong("base"), e.Vector)
	case recurve.TurnStarted:
		what := fmt.Sprintf("the %s works on %s", e.Role, text.Line(e.Item))
		if e.Answer != nil {
			what = fmt.Sprintf("measuring what you approved for %s, in question %d", text.Line(e.Item), e.Answer.Question)
		} else if e.Resumes != "" {
			what = fmt.Sprintf("measuring the %s's unfinished work on %s", e.Role, text.Line(e.Item))
		}
		a.say("\n%s %s", strong(fmt.Sprint("cycle ", e.Cycle, ":")), what)
	case recurve.TurnEnded:
		a.turn(e)
	case recurve.QuestionAsked:
		a.say("  %s", warn(fmt.Sprintf("question %[1]d waits for you: recurve answer %[1]d", e.Question.ID)))
	case recurve.QuestionAnswered:
		a.say("\n%s", faint(fmt.Sprintf("question %d is %s", e.Answer.Question, lo.Ternary(e.Answer.Choice == recurve.Moot, "withdrawn: "+e.Answer.Text, "answered"))))
	case recurve.ClaimWaived, recurve.WaiverRevoked:
		a.say("\n%s is %swaived", text.Line(e.Waiver.Claim), lo.Ternary(e.Event == recurve.ClaimWaived, "", "no longer "))
	case recurve.RunPaused:
		a.say("\n%s until `recurve pause --lift`", warn("paused"))
	case recurve.RunContinued:
		a.say("going on")
	case recurve.RunEnded:
		a.end(e)
	}
}

func (a *app) end(e recurve.Event) {
	a.say("\n%s (%s) after %s: %s.", word(e.Verdict), e.Reason, text.Count(e.Cycles, "cycle"), report.Why(e.Reason))
	a.notes(e.Notes)
	a.notes(lo.Map(e.Waivers, func(w sense.Waiver, _ int) string {
		return lo.Ternary(w.Claim == "", "your reason: ", w.Claim+" is waived: ") + w.Reason
	}))
	if e.Spent.Usage() != (actor.Usage{}) {
		a.say("It took %s.", report.Spent(e.Spent))
	}
	for _, alert := range e.Alerts {
		a.say("\n%s %s", bad("Alert:"), text.Line(alert))
	}
	for _, q := range e.Questions {
		a.say("\n%s\n%s", strong("For you, on "+text.Line(q.Item)+":"), text.Indent(text.Shorten(q.Text, 2000), 2))
		if q.Ref != "" {
			a.say("  The edit that goes with it: git show %s", text.Word(q.Ref))
		}
		if !a.waysOut(q) {
			a.say("  To settle it: recurve answer %d", q.ID)
		}
	}
}

// waysOut shows the steps of a question that no answer alone can settle, and reports whether it is one.
func (a *app) waysOut(q recurve.Question) bool {
	steps := report.WaysOut(q)
	for _, step := range steps {
		a.say("  %s: %s", text.Line(step.What), text.Line(step.Command))
	}
	return steps != nil
}

func (a *app) turn(e recurve.Event) {
	if e.Said != "" {
		a.say("  %s", faint("it said: "+e.Said))
	}
	used := lo.Ternary(e.Used.Usage() == actor.Usage{}, "", faint("("+report.Spent(e.Used)+")"))
	a.say("  %s", strings.Join(lo.Compact([]string{word(e.Outcome), e.Commit.Short(), used}), " "))
	for _, offer := range e.Offers {
		e.Notes = append(e.Notes, offer.String())
	}
	if e.Proof != nil && e.Outcome == recurve.Committed {
		e.Notes = append(e.Notes, "the prover said "+e.Proof.String())
	}
	for _, exemption := range e.Exempted {
		e.Notes = append(e.Notes, lo.Ternary(exemption.Content == "", "uses up the exemption for ", "changes ")+exemption.String())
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
		a.say("  - %s", text.Indent(text.Shorten(note, 1000), 4)[4:])
	}
}

func (a *app) nextSteps(run *runs.Run, end recurve.Event) {
	branch := text.Word(text.Line(run.Branch))
	if end.Cycles == 0 && end.Reason == controller.Done {
		a.say("\nThere was no work, so no agent was started. Describe a goal to `recurve plan`, or write a failing test and run `recurve approve`.")
	} else if end.Commits == 0 {
		a.say("\nThe branch %s holds no new commit.", branch)
	} else {
		a.say("\nThe branch %s holds %s%s.", branch, text.Count(end.Commits, "certified commit"), lo.Ternary(end.Reason == controller.Done || end.Reason == controller.Waived, "", ", short of the goal"))
		a.table("  ", [][]string{{"review", "git log -p " + run.Base.Short() + ".." + branch}, {"merge", "git merge " + branch}})
	}
	if len(end.Saved) > 0 {
		a.say("What was not committed is kept: git for-each-ref %s", text.Word(path.Dir(end.Saved[0])))
	}
	if step, ok := report.Resume(end); ok {
		a.say("%s: %s", step.What, step.Command)
	}
}
