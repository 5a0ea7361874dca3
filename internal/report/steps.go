package report

import (
	"fmt"
	"slices"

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

// Resume is how to take a run up again after its end, if there is any sense in that.
func Resume(end recurve.Event) (Step, bool) {
	if slices.Contains([]controller.Reason{recurve.OutOfCycles, recurve.OutOfHours, recurve.OutOfDollars, recurve.OutOfTokens}, end.Reason) {
		return Step{"To go on, with a higher total", fmt.Sprintf("%s --%s N", resume, end.Reason)}, true
	}
	return Step{"To go on", resume}, end.Verdict == recurve.Halt || end.Verdict == controller.StopRevert && len(end.Questions) > 0
}

func (r *Run) steps(repo Repository) []Step {
	var steps []Step
	if len(r.Questions) > 0 && r.latest { // `answer` knows only the last run
		steps = append(steps, Step{"To settle " + text.Count(len(r.Questions), "question"), "recurve answer"})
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
		step, ok = Resume(*r.memory.Ended)
	}
	if !r.latest {
		step.Command += " --branch " + text.Word(r.Branch)
	}
	return step, ok
}
