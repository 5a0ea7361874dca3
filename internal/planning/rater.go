package planning

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/internal/rater"
	"github.com/recurve-go/recurve/world/job"
)

// Rating says how a goal is rated here: by the agent, if one is named, and with the claims of the goal's suite, if it has one.
func Rating(ctx context.Context, p *project.Project, goal *GoalFile, agent string) (admission.Interview, error) {
	rating := admission.Interview{Rater: admission.Builtin{}}
	contract, err := p.ContractOrDefault(ctx)
	if suite, _, ok := goal.Suite(); ok && err == nil {
		rating.Claimed, err = goals.Claimed(contract, suite)
	}
	if err == nil && agent != "" {
		rating.Rater, err = agentRater(ctx, p, contract.Settings, agent)
	}
	return rating, err
}

// agentRater makes a rater of a preset or a shell command. It can read a checkout of the work tree.
func agentRater(ctx context.Context, p *project.Project, settings claims.Settings, command string) (admission.Rater, error) {
	if err := cmp.Or(p.RequireSandbox(), rails.ForAgents(p.Repo, settings)); err != nil {
		return nil, err
	}
	agent, err := agents.Hire(ctx, p, settings, command)
	if err != nil {
		return nil, err
	}
	if agent.Fault != "" {
		return nil, fmt.Errorf("the rater cannot start: %s", agent.Fault)
	}
	settings.Setup = "" // it only reads
	checkout := func(ctx context.Context, use func(job.Runner)) error {
		l, err := lab.New(p.Config, "rater")
		if err != nil {
			return err
		}
		defer l.Close()
		l.Progress("the agent rates the goal", 0, 0)
		bench, err := l.Bench(ctx, p.Tree, p.Repo.Head, settings, lab.Tools{})
		if err == nil {
			_, err = bench.Work(ctx, use)
		}
		return err
	}
	return rater.Agent{Actor: agent.Actor, Checkout: checkout, Turn: actor.Turn{Limit: time.Duration(settings.Limits.Turn)}}, nil
}
