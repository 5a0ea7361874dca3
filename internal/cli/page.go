package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/planning"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// page shows a plan: each assertion, its checks and how they end today, and then all else that approval would let in.
func (a *app) page(plan planning.Plan) {
	switch {
	case plan.Blocked != "":
		a.say("\n%s\n%s", warn("The author gave up:"), text.Indent(plan.Blocked, 2))
		return
	case plan.Review == nil:
		a.say("\n%s The author did not mend these:", bad("No plan."))
		a.notes(lo.Slice(plan.Faults, 0, 10))
		return
	}
	r, shown := plan.Review, map[string]bool{}
	for _, assertion := range r.Trace.Assertions {
		a.say("\n%s %s", strong(text.Line(assertion.ID)), strong(text.Line(assertion.String())))
		a.drafted(lo.Filter(r.Claims, func(d planning.Drafted, _ int) bool { return lo.Contains(assertion.Claims, d.Of) }), shown)
	}
	if others := lo.Reject(r.Claims, func(d planning.Drafted, _ int) bool { return shown[d.ID] }); len(others) > 0 {
		a.say("\n%s", strong("Also"))
		a.drafted(others, shown)
	}
	if unread := r.Trace.Unasserted(); len(unread) > 0 {
		a.say("\n%s", strong("Taken to ask for nothing, so not checked"))
		a.byLine(nil, unread)
	}
	a.say("\n%s %s", strong("Files"), faint("(git show "+plan.Ref+")"))
	a.table("  ", lo.Map(r.Files, func(f planning.Written, _ int) []string {
		return []string{lo.Ternary(f.Does == "edits" || f.Does == "deletes", warn(f.Does), f.Does), text.Line(f.Path)}
	}))
	if own := lo.Without(r.Proposal.Uncommitted, append(lo.Map(r.Files, func(f planning.Written, _ int) string { return f.Path }), claims.LedgerFile)...); len(own) > 0 {
		a.say("  with your own uncommitted %s", text.List(own, 20))
	}
	for _, what := range r.Weakens {
		a.say("  %s %s", bad("weakens the contract:"), text.Line(what))
	}
	if plan.Unsealed != "" {
		a.say("\n%s %s", warn("There are no sealed checks:"), text.Line(plan.Unsealed))
	}
	a.say("\n%s%s", r.Proposal.Vector, lo.Ternary(plan.Usage == actor.Usage{}, "", faint("; the author spent "+plan.Usage.String())))
}

// drafted shows claims in full the first time, and by name after that. The passing tests of a pattern take one line.
func (a *app) drafted(all []planning.Drafted, shown map[string]bool) {
	const mostLines = 3
	quiet := map[string]bool{}
	for _, d := range all {
		again := shown[d.ID]
		shown[d.ID] = true
		if d.Status == sense.Green && quiet[d.Of] {
			continue
		}
		quiet[d.Of] = quiet[d.Of] || d.Status == sense.Green
		name := text.Line(lo.Ternary(d.Status == sense.Green, d.Of, d.ID)) + traits(d.Claim)
		if a.say("  %s  %s", name, lo.Ternary(again, faint("as above"), text.Line(d.Says))); again {
			continue
		}
		rows := slices.Concat([][]string{{faint("check"), text.Line(d.Check)}}, reportRows(d.Claim), [][]string{{faint("today"), today(d)}})
		for _, line := range lo.Slice(lo.Compact(lo.Map(strings.Split(d.Output, "\n"), func(line string, _ int) string { return text.Line(line) })), 0, mostLines) {
			rows = append(rows, []string{"", lo.Ellipsis(line, 160)})
		}
		if d.Mute() {
			rows = append(rows, []string{warn("doubt"), "it seems to assert nothing; if so, a run will halt on it once the code is written"})
		}
		if d.Sealed != "" {
			rows = append(rows, []string{faint("sealed"), text.Line(d.Sealed) + "  " + word(d.Unseen)})
		}
		a.table("      ", rows)
	}
}

// reportRows shows the reports by which a `run` check is judged.
func reportRows(c claims.Claim) (rows [][]string) {
	if len(c.Report) > 0 {
		asks := text.Line(strings.Join(c.Report, ", ")) + "; at least " + text.Count(max(c.MinTests, 1), "test")
		if c.MaxSkipped != nil {
			asks += fmt.Sprintf(", at most %d skipped", *c.MaxSkipped)
		}
		rows = append(rows, []string{faint("report"), asks})
	}
	if len(c.CoverageReport) > 0 {
		rows = append(rows, []string{faint("coverage"), text.Line(strings.Join(c.CoverageReport, ", "))})
	}
	return rows
}

// traits names the keys that change what a claim asks for, or what its check may do.
func traits(c claims.Claim) string {
	all := lo.Compact([]string{
		lo.Ternary(c.Kind == claims.Goal, "", string(c.Kind)),
		lo.Ternary(len(c.Needs) == 0, "", "needs "+text.List(c.Needs, 5)),
		lo.Ternary(len(c.Scope) == 0, "", "only in "+text.List(c.Scope, 5)),
		lo.Ternary(c.Optional, warn("optional"), ""),
		lo.Ternary(c.Network, warn("uses the network"), ""),
	})
	return lo.Ternary(len(all) == 0, "", " ("+strings.Join(all, "; ")+")")
}

func today(d planning.Drafted) string {
	switch {
	case d.Status == sense.Green && d.SeenRed != "":
		return word(sense.Green) + ", and seen RED by " + text.Line(d.SeenRed)
	case d.Status == sense.Green:
		return word(sense.Green)
	case d.Passes():
		return "it passes, and must be seen to fail once what it needs holds"
	}
	return word(d.Status) + ": " + text.Line(d.Reason)
}
