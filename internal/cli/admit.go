package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/internal/planning"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) admitCommand() *cobra.Command {
	var gate bool
	var agent, answers string
	cmd := &cobra.Command{
		Use:   "admit FILE|-|SENTENCE",
		Short: "Say whether a goal in plain words can be checked",
		Long: `Split a goal into assertions, and rate each: can a check see it fail, can wrong
be named, and is it bounded? On a terminal, ask about each one that falls short,
and write the answers into the goal. With --gate or --json, ask nothing.`,
		Example: `  recurve admit goal.md
  recurve admit 'The 101st request in a minute gets 429.'
  recurve admit goal.md --answers answers.txt --gate`,
		Args:              oneGoal,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			goal, err := a.readGoal(ctx, args[0])
			if err != nil {
				return err
			}
			return a.withRater(ctx, goal, agent, func(rating admission.Interview) error {
				report, err := a.admit(ctx, goal, rating, answers, !gate)
				if err != nil {
					return err
				}
				if a.json {
					a.document("admit", report, lo.OmitByValues(map[string]string{"file": goal.Name}, []string{""}))
				} else {
					a.admission(report)
				}
				if a.answer(!gate || report.Verdict == admission.Admitted); gate && report.Unjudged() {
					a.exit = exitUnsure
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&gate, "gate", false, "exit 1 unless the verdict is ADMIT")
	cmd.Flags().StringVar(&answers, "answers", "", answersUsage)
	cmd.Flags().StringVar(&agent, "rater", "", raterUsage)
	return cmd
}

const (
	answersUsage = "take answers from `FILE`, with an \"ID: answer\" on each line"
	raterUsage   = "have this preset or shell `COMMAND` rate the goal"
)

func oneGoal(_ *cobra.Command, args []string) error {
	return lo.Ternary(len(args) == 1, nil, errors.New("name one file, or - for stdin, or give a sentence in quotes"))
}

func (a *app) readGoal(ctx context.Context, arg string) (*planning.GoalFile, error) {
	return unlessCancelled(ctx, func() (*planning.GoalFile, error) { return planning.ReadGoal(a.dir, arg, a.in) })
}

// withRater opens a repository only for an agent, or for the claims of a suite's own goal.
func (a *app) withRater(ctx context.Context, goal *planning.GoalFile, agent string, use func(admission.Interview) error) error {
	_, root, inSuite := goal.Suite()
	if agent == "" && !inSuite {
		return use(admission.Interview{Rater: admission.Builtin{}})
	}
	o, err := a.options()
	if err != nil {
		return err
	}
	o.Dir = lo.Ternary(inSuite, root, o.Dir)
	return a.open(ctx, o, func(p *project.Project) error {
		rating, err := planning.Rating(ctx, p, goal, agent)
		if err != nil {
			return err
		}
		return use(rating)
	})
}

// admission shows every line of the goal, then the worklist and the verdict.
func (a *app) admission(report admission.Report) {
	rows := lo.Map(report.Assertions, func(f admission.Finding, _ int) lo.Entry[int, []string] {
		status := lo.Ternary(f.Probeable, good("probeable"), lo.Ternary(f.Unjudged(), warn("unjudged"), bad("refused")))
		return lo.Entry[int, []string]{Key: f.Line, Value: []string{status, text.Line(f.ID), text.Line(f.String())}}
	})
	a.byLine(rows, report.Asides)
	worklist := report.Worklist()
	if len(worklist) > 0 {
		a.say("\n%s", strong("Worklist"))
	}
	for _, f := range worklist {
		a.say("%s", text.Indent(question(f), 2))
	}
	a.say("\n%s: %s", word(report.Verdict), lo.Ternary(len(report.Assertions) == 0, "the goal has no assertion.",
		fmt.Sprintf("%d of %s can be checked.", len(report.Assertions)-len(worklist), text.Count(len(report.Assertions), "assertion"))))
	if len(worklist) > 0 {
		a.tell("Reword %s, or answer: on a terminal, or with --answers FILE and lines such as `%s: your answer` or `%[2]s: background`.",
			lo.Ternary(len(worklist) == 1, "it", "them"), text.Line(worklist[0].ID))
	}
	if lo.SomeBy(worklist, admission.Finding.Unjudged) {
		a.tell("The built-in rater judges only English. An agent can judge other languages: pass --rater.")
	}
}

// byLine prints the rows of assertions among the asides, in the goal's order.
func (a *app) byLine(rows []lo.Entry[int, []string], asides []admission.Aside) {
	const mostOfCode = 100
	for _, aside := range asides {
		line := text.Line(aside.Text)
		if aside.Kind == admission.Code {
			line = lo.Ellipsis(line, mostOfCode)
		}
		rows = append(rows, lo.Entry[int, []string]{Key: aside.Line, Value: []string{faint(string(aside.Kind)), "", faint(line)}})
	}
	slices.SortStableFunc(rows, func(x, y lo.Entry[int, []string]) int { return x.Key - y.Key })
	a.table("  ", lo.Map(rows, func(row lo.Entry[int, []string], _ int) []string {
		return append([]string{strconv.Itoa(row.Key)}, row.Value...)
	}))
}

var gapNames = map[admission.Gap]string{
	admission.NotFalsifiable: "not falsifiable", admission.NoCounterexample: "no counterexample",
	admission.NotBounded: "not bounded", admission.Language: "not judged",
}

func question(f admission.Finding) string {
	gaps := strings.Join(lo.Map(f.Gaps, func(gap admission.Gap, _ int) string { return gapNames[gap] }), ", ")
	return fmt.Sprintf("%s, line %d: %s\n  %s\n  %s", text.Line(f.ID), f.Line, text.Line(f.String()),
		strings.TrimSuffix(gaps+": "+text.Line(f.Reason), ": "), text.Line(f.Question))
}
