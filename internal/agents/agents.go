// Package agents makes actors of the agents that the settings name, and says what the owner should know before one starts.
package agents

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

// Fallback is the role, in a [Team], of the agent that stands in for the others.
const Fallback actor.Role = "fallback"

// A Team is the agents that the settings name, each once, in the order of their roles.
type Team []*Agent

// An Agent is an actor, and what the owner should know of it before it starts.
type Agent struct {
	Roles   []actor.Role `json:"roles"`
	Command string       `json:"command"`           // as the owner wrote it
	Preset  string       `json:"preset,omitempty"`  // empty for a shell command
	Billing string       `json:"billing,omitempty"` // who pays, as far as can be seen from outside
	Notes   []string     `json:"notes,omitempty"`   // such as budgets that cannot be measured
	Fault   string       `json:"fault,omitempty"`   // why it cannot start, and the fix

	Actor actor.Actor `json:"-"`
}

// Find finds the agent of each role, and starts none. override, if set, replaces the builder and the author.
func Find(ctx context.Context, p *project.Project, settings claims.Settings, override string) (Team, error) {
	named := settings.Agents
	var team Team
	for _, post := range []lo.Entry[actor.Role, string]{
		{Key: actor.Builder, Value: cmp.Or(override, named.Builder)},
		{Key: actor.Author, Value: cmp.Or(override, named.Author, named.Builder)},
		{Key: actor.Adversary, Value: named.Adversary},
		{Key: actor.Prover, Value: named.Prover},
		{Key: Fallback, Value: named.Fallback},
	} {
		if post.Value == "" {
			continue
		}
		agent, known := lo.Find(team, func(a *Agent) bool { return a.Command == post.Value })
		if !known {
			var err error
			if agent, err = Hire(ctx, p, settings, post.Value); err != nil {
				return nil, err
			}
			team = append(team, agent)
		}
		agent.Roles = append(agent.Roles, post.Key)
	}
	return team, nil
}

// Of returns the agent of a role, or nil.
func (t Team) Of(role actor.Role) *Agent {
	return lo.FindOrElse(t, nil, func(a *Agent) bool { return slices.Contains(a.Roles, role) })
}

// Commands says what the owner named for each role.
func (t Team) Commands() map[actor.Role]string {
	commands := map[actor.Role]string{}
	for _, agent := range t {
		for _, role := range agent.Roles {
			commands[role] = agent.Command
		}
	}
	return commands
}

// Actors gives each role its agent, made patient and backed by the fallback.
func (t Team) Actors() map[actor.Role]actor.Actor {
	actors, fallback := map[actor.Role]actor.Actor{}, t.Of(Fallback)
	for _, agent := range t {
		patient := actor.Patient{Agent: agent.Actor}
		if fallback != nil && fallback != agent {
			patient.Fallback = fallback.Actor
		}
		for _, role := range lo.Without(agent.Roles, Fallback) {
			actors[role] = patient
		}
	}
	return actors
}

// Ready refuses a team that lacks the needed role, or that cannot start the agent of that role, of the others, or the fallback.
func (t Team) Ready(needed actor.Role, others ...actor.Role) error {
	if t.Of(needed) == nil {
		return project.Usagef("no agent is named; pass --agent 'COMMAND', or set agents.%s in %s", needed, claims.SettingsFile)
	}
	for _, role := range slices.Concat([]actor.Role{needed}, others, []actor.Role{Fallback}) {
		if agent := t.Of(role); agent != nil && agent.Fault != "" {
			return fmt.Errorf("the %s cannot start: %s", role, agent.Fault)
		}
	}
	return nil
}

// Name is safe to commit, which a command with its arguments and variables is not.
func (a *Agent) Name() string {
	program, _ := lo.Find(strings.Fields(a.Command), func(word string) bool { return !strings.Contains(word, "=") })
	return cmp.Or(a.Preset, text.Line(path.Base(program)))
}
