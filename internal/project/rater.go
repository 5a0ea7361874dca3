package project

import (
	"context"
	"fmt"
	"time"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/rater"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world/job"
)

// Rater makes a rater of a preset or a shell command. It can read a checkout of the work tree.
func (p *Project) Rater(ctx context.Context, settings claims.Settings, command string) (admission.Rater, error) {
	if p.Unsandboxed != nil {
		return nil, fmt.Errorf("%w. To let the agent run with all your rights instead, pass --no-sandbox", p.Unsandboxed)
	}
	if err := sense.CheckRails(p.Repo, settings); err != nil {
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
