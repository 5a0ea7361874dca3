package explore

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Find lists a contract's conjectures, and the folders of falsifiers that belong to no claim. It runs nothing.
func Find(repo *world.Repo, contract *claims.Contract) (conjectures []claims.Claim, strays []string) {
	found := batteries(contract.Files)
	// No tree shows an empty folder, and an empty battery must not go unseen.
	conjectures = lo.Filter(contract.Claims, func(c claims.Claim, _ int) bool {
		return lo.HasKey(found, c.BatteryDir()) || clone.HasFolder(repo, c.BatteryDir())
	})
	return conjectures, lo.Without(slices.Sorted(maps.Keys(found)), lo.Map(conjectures, func(c claims.Claim, _ int) string { return c.BatteryDir() })...)
}

// Run sets every battery on the tree that m measured, which says whose claim is GREEN. It reuses no earlier attempt.
func Run(ctx context.Context, m *sense.Measurement) (Report, error) {
	bench, err := m.Workbench(ctx)
	if err != nil {
		return Report{}, err
	}
	conjectures, strays := Find(bench.Repo, m.Contract)
	found := batteries(m.Contract.Files)
	attempts, err := attemptAll(ctx, bench, lo.FlatMap(conjectures, func(c claims.Claim, _ int) []falsifier {
		return lo.Map(found[c.BatteryDir()], func(f falsifier, _ int) falsifier { f.claim = c; return f })
	}))
	if err != nil {
		return Report{}, err
	}
	report := Report{Conjectures: []Conjecture{}, Strays: strays}
	results := lo.GroupBy(m.Results, func(r *sense.Result) string { return r.Claim.ID })
	for _, claim := range conjectures {
		green := len(results[claim.ID]) > 0 && lo.EveryBy(results[claim.ID], func(r *sense.Result) bool { return r.Status == sense.Green })
		size := len(found[claim.BatteryDir()])
		c := Score(green, attempts[:size])
		c.ID, c.Says, c.Battery = claim.ID, claim.Says, claim.BatteryDir()
		report.Conjectures, attempts = append(report.Conjectures, c), attempts[size:]
	}
	Rank(report.Conjectures)
	return report, nil
}

func attemptAll(ctx context.Context, bench *sense.Workbench, all []falsifier) ([]Attempt, error) {
	scripts := lo.Map(all, func(f falsifier, _ int) string { return string(f.files[scriptFile]) })
	attempts := make([]Attempt, len(all))
	return attempts, bench.Each(ctx, "running falsifiers", scripts, func(ctx context.Context, i int) (err error) {
		attempts[i], err = attempt(ctx, bench, all[i])
		return err
	})
}

// attempt calibrates a falsifier on its decoy, and only then lets it near the conjecture.
func attempt(ctx context.Context, bench *sense.Workbench, f falsifier) (a Attempt, err error) {
	a.Name, a.Kind = path.Base(f.dir), f.kind()
	try := lo.Ternary(f.isGo(), tryGo, tryScript)
	if a.Decoy, err = try(ctx, bench, f, true); err != nil || !a.Calibrated() {
		return a, err
	}
	// A script also exits with 1 on a worker that lacks a library, so its survival counts where it kills the decoy.
	err = bench.Vouch(ctx, func(ctx context.Context) (_ bool, err error) {
		a.Real, err = try(ctx, bench, f, false)
		return !f.isGo() && a.Real.Outcome == Survived, err
	}, func(ctx context.Context) (bool, error) {
		decoy, err := try(ctx, bench, f, true)
		return decoy.Outcome == Killed, err
	})
	return a, err
}
