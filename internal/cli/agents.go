package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/text"
)

// teamRows has a row for each role. The author has none if it is the builder.
func teamRows(team agents.Team) (rows [][]string) {
	for _, agent := range team {
		about := lo.Ellipsis(text.Line(agent.Command), 100)
		if agent.Preset != "" {
			about += " " + faint("(a preset; "+text.Line(agent.Billing)+")")
		}
		for _, role := range agent.Roles {
			if role != actor.Author || !slices.Contains(agent.Roles, actor.Builder) {
				rows = append(rows, []string{string(role), about})
			}
		}
	}
	return rows
}

func (a *app) teamNotes(team agents.Team) {
	for _, note := range lo.Uniq(lo.FlatMap(team, func(agent *agents.Agent, _ int) []string { return agent.Notes })) {
		a.tell("%s %s", warn("note:"), text.Line(note))
	}
}

func budget(l claims.Limits) string {
	return lo.CoalesceOrEmpty(strings.Join(lo.Compact([]string{
		lo.Ternary(l.Dollars > 0, fmt.Sprintf("$%g", l.Dollars), ""),
		lo.Ternary(l.Tokens > 0, actor.Usage{Tokens: l.Tokens}.String(), ""),
	}), ", "), "none")
}
