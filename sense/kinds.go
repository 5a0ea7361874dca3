package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

// A kind says how checks of one kind are run. Tests are not listed: their runners take a whole wave.
type kind struct {
	of []*claims.CheckKind
	// run gives each of the results a status.
	run func(*Measurement, context.Context, []*Result) error
}

// kinds lists them in the order in which they run.
func kinds() []kind {
	return []kind{
		{of: []*claims.CheckKind{claims.ByRun, claims.ByProbe}, run: (*Measurement).runShell},
	}
}

// runKinds measures the ready claims that have no `test` check.
func (m *Measurement) runKinds(ctx context.Context, ready []*Result) error {
	for _, k := range kinds() {
		mine := lo.Filter(ready, func(r *Result, _ int) bool { return r.Claim.Test == "" && lo.Contains(k.of, r.Claim.By()) })
		if len(mine) == 0 {
			continue
		}
		if err := k.run(m, ctx, mine); err != nil {
			return err
		}
	}
	return nil
}
