package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/owner"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) answerCommand() *cobra.Command {
	var answer recurve.Answer
	var approve, reject bool
	cmd := &cobra.Command{
		Use:   "answer [N [WORDS…]]",
		Short: "List a run's questions, or settle one",
		Long: `List the open questions of the last run, each with the edit that comes with it.

Words reach the agent's next prompt. --approve lets the edit be measured as it
is, or defers the functions that nobody could cover. A run that is working takes
an answer up after this cycle; any other on "recurve run --resume".`,
		Example: `  recurve answer
  recurve answer 1 'Use the new date format.'
  recurve answer 2 --approve
  recurve answer 3 --reject 'The test is right.'`,
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 && !approve && !reject {
				return nil
			}
			if answer.Question, err = strconv.Atoi(lo.FirstOrEmpty(args)); err != nil || answer.Question < 1 {
				return errors.New("name the question by its number; `recurve answer` lists them")
			}
			return nil
		},
		RunE: a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
			if len(args) < 2 && !approve && !reject {
				questions, err := owner.List(ctx, p, answer.Question)
				if err == nil {
					a.questions(questions, answer.Question > 0)
				}
				return err
			}
			answer.Text = strings.Join(args[1:], " ")
			answer.Choice = lo.If(approve, recurve.Approve).ElseIf(reject, recurve.Reject).Else("")
			left, err := owner.Answer(ctx, p, answer)
			switch {
			case err != nil:
			case a.json:
				a.document("answer", left, map[string]any{"answer": answer})
			default:
				a.say("Question %d is settled, which leaves %s. %s", answer.Question, text.Count(len(left.Open), "open question"),
					lo.Ternary(left.Working, "The run takes it up after this cycle.", "Go on with `recurve run --resume`."))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&approve, "approve", false, "measure the question's edit, or make its deferral")
	cmd.Flags().BoolVar(&reject, "reject", false, "have the agent find another way")
	cmd.MarkFlagsMutuallyExclusive("approve", "reject")
	return cmd
}

func (a *app) questions(questions owner.Questions, whole bool) {
	if a.json {
		a.document("answer", questions)
		return
	}
	if len(questions.Open) == 0 {
		a.say("No question is open.")
	}
	for i, q := range questions.Open {
		a.say("%s%s", lo.Ternary(i > 0, "\n", ""), strong(fmt.Sprintf("Question %d (%s), on %s:", q.ID, q.Kind, text.Line(q.Item))))
		a.say("%s", text.Indent(text.Shorten(q.Text, 4000), 2))
		if len(q.Crossings) > 0 {
			a.say("\n  Its edit breaks these rules%s:", lo.Ternary(q.Approvable, ", which an approval lifts for this edit alone", ""))
		}
		for _, crossing := range q.Crossings {
			a.say("    %s", warn(text.Line(crossing.String())))
		}
		if whole && len(q.Points) > 0 {
			a.say("\n%s", text.Indent(strings.Join(q.Points, "\n"), 4))
		}
		a.edit(q, whole)
		if a.say(""); a.waysOut(q.Question) {
			continue
		}
		if q.Kind == recurve.AskManual {
			a.table("  ", [][]string{
				{fmt.Sprintf("recurve answer %d --approve", q.ID), "it holds"},
				{fmt.Sprintf("recurve answer %d --reject 'WORDS'", q.ID), "tell the agent what is wrong"},
			})
			continue
		}
		var ways [][]string
		if q.Approvable {
			ways = append(ways, lo.Ternary(q.Kind == recurve.AskDeferral,
				[]string{fmt.Sprintf("recurve answer %d --approve 'REASON'", q.ID), "defer them, in a commit on the branch"},
				[]string{fmt.Sprintf("recurve answer %d --approve", q.ID), "measure the edit as it is"}))
		}
		a.table("  ", append(ways, []string{fmt.Sprintf("recurve answer %d 'WORDS'", q.ID), "tell the agent, and let it go on"}))
	}
}

func (a *app) edit(q owner.OpenQuestion, whole bool) {
	const mostLines = 80
	if q.Diff == "" {
		return
	}
	lines := strings.Split(text.Indent(q.Diff, 4), "\n")
	a.say("")
	for _, line := range lo.Ternary(whole, lines, lo.Slice(lines, 0, mostLines)) {
		style := lo.ValueOr(map[string]func(...string) string{"    +": good, "    -": bad}, lo.Substring(line, 0, 5), faint)
		a.say("%s", style(line))
	}
	if !whole && len(lines) > mostLines {
		a.say("  %s", warn(fmt.Sprintf("%d more lines; `recurve answer %d` shows them all", len(lines)-mostLines, q.ID)))
	}
}
