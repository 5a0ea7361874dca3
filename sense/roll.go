package sense

import (
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// Claims lists the contract's claims, and a guard for each captured test that no pattern reaches.
func Claims(contract *claims.Contract) []claims.Claim {
	all := slices.Clone(contract.Claims)
	patterns := lo.Filter(all, func(c claims.Claim, _ int) bool { return c.Expands() && !c.Optional })
	for _, capture := range contract.Ledger.Captured {
		guard := capture.Guard()
		test := runner.Test{Unit: runner.Unit{Runner: guard.Tests.Runner, Path: guard.Tests.Dir}, Name: guard.Tests.Name}
		if !slices.ContainsFunc(patterns, func(c claims.Claim) bool { return test.In(c.Tests) }) {
			all = append(all, guard)
		}
	}
	return all
}

// expand makes the roll: a result, with no status yet, for everything that the contract claims.
func expand(contract *claims.Contract, runners *runner.Set) []*Result {
	all, roll := Claims(contract), lo.OmitBy(runners.Roll(), func(u runner.Unit, _ []runner.Test) bool { return contract.IsSpecimen(u.Path) })
	named, taken := make([][]Test, len(all)), map[string]bool{}
	for i, claim := range all {
		if claim.Test != "" {
			named[i] = lo.Map(roll.Named(claim.Tests), func(t runner.Test, _ int) Test { return Test{Listing: t} })
		}
		for _, test := range lo.Ternary(claim.Expands() || claim.Tests.Subtests(), nil, named[i]) {
			taken[test.Check()] = true
		}
	}
	var results []*Result
	add := func(id string, claim claims.Claim, tests ...Test) {
		results = append(results, &Result{ID: id, Claim: claim, Tests: tests, runners: runners})
	}
	for i, claim := range all {
		if !claim.Expands() || len(named[i]) == 0 {
			add(claim.ID, claim, named[i]...)
			continue
		}
		for _, test := range named[i] {
			if !taken[test.Check()] {
				taken[test.Check()] = !claim.Optional
				add(test.Selector().ID(claim.ID), claim, test)
			}
		}
	}
	// A runner fails if a unit with no test does not build. Its guard is listed only while it does not.
	for _, unit := range lo.Filter(roll.Units(), func(u runner.Unit, _ int) bool { return len(roll[u]) == 0 }) {
		if claim, ok := lo.Find(all, func(c claims.Claim) bool { return c.Expands() && !c.Optional && c.Tests.Name == "" && unit.In(c.Tests) }); ok {
			test := Test{Listing: runner.Test{Unit: unit, Name: runner.Builds, Spelling: Runners()[unit.Runner]}}
			add(test.Selector().ID(claim.ID), claim, test)
		}
	}
	return results
}
