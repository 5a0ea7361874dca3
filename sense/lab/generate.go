package lab

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world/job"
)

// Generate runs a check whose writes are kept, and returns what it leaves. No other job may be under way.
func (b *Bench) Generate(ctx context.Context, j job.Job) (result job.Result, left Product, err error) {
	j.Env = slices.Concat(b.environment(j.Network), j.Env)
	b.Settle()
	left, workErr := b.Work(ctx, func(checkout job.Runner) { result, err = checkout.Run(ctx, j) })
	return result, left, lo.CoalesceOrEmpty(err, workErr)
}
