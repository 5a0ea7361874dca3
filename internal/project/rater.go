package project

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/rater"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world/job"
)

// Rating says how a goal is rated here: by the agent, if one is named, and with the claims of the goal's suite, if it has one.
func (p *Project) Rating(ctx context.Context, goal *GoalFile, agent string) (admission.Interview, error) {
	rating := admission.Interview{Rater: admission.Builtin{}}
	contract, err := p.ContractOrDefault(ctx)
	if suite, _, ok := goal.Suite(); ok && err == nil {
		rating.Claimed, err = goals.Claimed(contract, suite)
	}
	if err == nil && agent != "" {
		rating.Rater, err = p.rater(ctx, contract.Settings, agent)
	}
	return rating, err
}

// rater makes a rater of a preset or a shell command. It can read a checkout of the work tree.
func (p *Project) rater(ctx context.Context, settings claims.Settings, command string) (admission.Rater, error) {
	if err := cmp.Or(p.requireSandbox(), sense.CheckRails(p.Repo, settings)); err != nil {
		return nil, err
	}
	agent, err := p.hire(ctx, settings, command)
	if err != nil {
		return nil, err
	}
	if agent.Fault != "" {
		return nil, fmt.Errorf("the rater cannot start: %s", agent.Fault)
	}
	settings.Setup = "" // it only reads
	checkout := func(ctx context.Context, use func(job.Runner)) error {
		l, err := lab.New(p.config, "rater")
		if err != nil {
			return err
		}
		defer l.Close()
		l.Progress("the agent rates the goal", 0, 0)
		bench, err := l.Bench(ctx, p.tree, p.Repo.Head, settings, lab.Tools{})
		if err == nil {
			_, err = bench.Work(ctx, use)
		}
		return err
	}
	return rater.Agent{Actor: agent.actor, Checkout: checkout, Turn: actor.Turn{Limit: time.Duration(settings.Limits.Turn)}}, nil
}
