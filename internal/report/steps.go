package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/text"
)

// A Step is something for the owner to do, with a command that is safe to paste.
type Step struct {
	What    string `json:"what"`
	Command string `json:"command"`
}

const resume = "recurve run --resume"

// WaysOut settles a question about checks that can show nothing, and is nil for any other. Neither words nor an
// approval can: no agent may change a check, and a run that is resumed keeps those that it began with.
func WaysOut(q recurve.Question) []Step {
	if len(q.Faulty) == 0 {
		return nil
	}
	without := lo.Map(q.Faulty, func(id string, _ int) string { return "recurve waive " + text.Word(id) + " --reason 'It cannot fail.'" })
	if q.Ref != "" {
		without = append(without, fmt.Sprintf("recurve answer %d --approve", q.ID))
	}
	names := text.List(q.Faulty, 5)
	return []Step{
		{"Once you have mended the check of " + names + ", approve it and start a new run", "recurve approve"},
		{"Or to go on without " + names, strings.Join(append(without, resume), " && ")},
	}
}

// Resume is how to take a run up again after its end, if there is any sense in that.
func Resume(end recurve.Event) (Step, bool) {
	if slices.Contains([]controller.Reason{recurve.OutOfCycles, recurve.OutOfHours, recurve.OutOfDollars, recurve.OutOfTokens}, end.Reason) {
		return Step{"To go on, with a higher total", fmt.Sprintf("%s --%s N", resume, end.Reason)}, true
	}
	if end.Reason == recurve.NeedsOwner && len(end.Questions) > 0 && lo.EveryBy(end.Questions, func(q recurve.Question) bool { return WaysOut(q) != nil }) {
		return Step{}, false
	}
	return Step{"To go on", resume}, end.Verdict == recurve.Halt || end.Verdict == controller.StopRevert && len(end.Questions) > 0
}

func (r *Run) steps(repo Repository) []Step {
	var steps []Step
	if r.latest { // `answer` knows only the last run
		steps = lo.FlatMap(r.Questions, func(q recurve.Question, _ int) []Step { return WaysOut(q) })
		if n := lo.CountBy(r.Questions, func(q recurve.Question) bool { return WaysOut(q) == nil }); n > 0 {
			steps = append(steps, Step{"To settle " + text.Count(n, "question"), "recurve answer"})
		}
	}
	if step, ok := r.goOn(); ok {
		steps = append(steps, step)
	}
	if r.memory.Commits == 0 || repo.Merged || repo.Unreadable != nil {
		return list(steps)
	}
	// Whatever else is on the branch was not certified.
	target := lo.Ternary(repo.Tip == r.Commit, text.Word(r.Branch), string(r.Commit))
	what := text.Count(r.memory.Commits, "certified commit") + lo.Ternary(r.Verdict == controller.StopSuccess, "", ", short of the goal")
	return append(steps, Step{"To review " + what, "git log -p " + r.Base.Short() + ".." + target}, Step{"To merge", "git merge " + target})
}

func (r *Run) goOn() (step Step, ok bool) {
	switch r.State {
	case Paused:
		return Step{"To let it go on", "recurve pause --lift"}, true
	case Died:
		step, ok = Step{"To save its work and go on", resume}, true
	case Ended:
		end := *r.memory.Ended
		if len(r.Questions) == 0 { // they have been settled since
			end.Questions = lo.Filter(end.Questions, func(q recurve.Question, _ int) bool { return WaysOut(q) == nil })
		}
		step, ok = Resume(end)
	}
	if !r.latest {
		step.Command += " --branch " + text.Word(r.Branch)
	}
	return step, ok
}
