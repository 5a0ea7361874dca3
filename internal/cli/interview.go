package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/planning"
	"github.com/recurve-go/recurve/internal/text"
)

// admit rates a goal with the Rater and Claimed of rating. It first takes the answers in a
// file, if one is named; otherwise it interviews the owner, if ask is set and there is a terminal.
// Every answer is in goal, and in its file, however it ends.
func (a *app) admit(ctx context.Context, goal *planning.GoalFile, rating admission.Interview, answers string, ask bool) (admission.Report, error) {
	defer func() {
		if goal.Saved {
			a.tell("Your answers are in %s.", text.Line(goal.Name))
		}
	}()
	if answers != "" {
		if err := goal.Answer(answers); err != nil {
			return admission.Report{}, err
		}
	}
	if answers != "" || !ask || a.json || !a.asks {
		return admission.Admit(ctx, goal.Goal, rating.Rater, rating.Claimed...)
	}
	introduced := false
	rating.Save = goal.Save
	rating.Ask = func(ctx context.Context, f admission.Finding, n, of int) (admission.Reply, error) {
		if !introduced {
			a.tell("Say what wrong would look like, and it is written into the goal.\nOr type skip (Enter), background (it asks for nothing) or stop.")
			introduced = true
		}
		return a.ask(ctx, f, n, of)
	}
	_, report, err := rating.Run(ctx, goal.Goal)
	if introduced {
		a.tell("")
	}
	if report.Stalled {
		a.tell("The last %d rounds left the worklist no shorter, so the interview ends.", admission.Patience)
	}
	return report, err
}

func (a *app) ask(ctx context.Context, f admission.Finding, n, of int) (admission.Reply, error) {
	a.tell("\n%s %s", faint(fmt.Sprintf("[%d/%d]", n, of)), question(f))
	_, _ = fmt.Fprint(a.err, strong("> "))
	line, err := a.readLine(ctx)
	stop := slices.Contains([]string{"stop", "q", "quit"}, strings.ToLower(strings.Trim(line, " \t\r\n/:.")))
	switch ended := errors.Is(err, io.EOF); {
	case stop || ended && strings.TrimSpace(line) == "":
		return admission.Reply{}, admission.ErrStop
	case err != nil && !ended:
		return admission.Reply{}, err
	}
	// Arrow keys reach a program as escape sequences.
	return admission.ParseReply(text.Line(line)), nil
}
