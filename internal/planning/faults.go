package planning

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/sense"
)

// draftFaults says what the author must mend, given how the claims stood before the draft and how they stand with it.
func draftFaults(suite string, before map[string]*sense.Result, draft *sense.Measurement) []string {
	file := claims.SuiteFile(suite)
	mine := lo.Filter(draft.Contract.Claims, func(c claims.Claim, _ int) bool { return c.File == file })
	if len(mine) == 0 {
		return []string{file + " holds no claim"}
	}
	faults := lo.FilterMap(draft.Results, func(r *sense.Result, _ int) (string, bool) {
		fault := checkFault(r, before[r.ID], r.Claim.File == file)
		return strings.TrimSpace(fault + "\n" + r.Output), fault != ""
	})
	if !slices.ContainsFunc(mine, func(c claims.Claim) bool { return c.Kind == claims.Never && !c.Optional }) {
		faults = append(faults, "there is no counterexample; add a required claim of kind never, whose check fails if something forbidden is accepted")
	}
	if len(faults) == 0 && !slices.ContainsFunc(draft.Unmet(), func(r *sense.Result) bool { return r.Claim.File == file }) {
		faults = append(faults, "every claim of the suite holds today, so it asks for no work")
	}
	return faults
}

// muteFaults names the checks of a suite that would pass whatever the builder writes, and so never count.
func muteFaults(suite string, draft *sense.Measurement) []string {
	return lo.FilterMap(draft.Results, func(r *sense.Result, _ int) (string, bool) {
		return r.ID + " seems to assert nothing, so no wrong code could fail it, and a crash does not count; have it compare a result",
			r.Claim.File == claims.SuiteFile(suite) && r.Mute()
	})
}

// ignoredFaults names test data that no tree will hold. The test that reads it would be RED today, and for ever.
func ignoredFaults(ignored []string) []string {
	return lo.FilterMap(ignored, func(name string, _ int) (string, bool) {
		return "git ignores " + name + ", so it is not kept; give it another name, or delete it if no check reads it", fixture.IsGolden(name)
	})
}

// checkFault says why a check could show nothing, or "". was is nil for a new claim.
func checkFault(r, was *sense.Result, mine bool) string {
	isNew := was == nil || was.Claim.Check() != r.Claim.Check() || was.Claim.Kind != r.Claim.Kind
	switch kind := r.Claim.Kind; {
	case isNew && kind == claims.Goal && r.Passes():
		return r.ID + " is GREEN already, so it cannot show that the work was done; check the new behaviour, or make it a guard"
	case kind == claims.Never && r.Passes() && len(r.Claim.Needs) > 0:
		return "" // it can be seen to fail only once there is something to refuse
	case kind == claims.Never && r.Passes() && r.Faulty:
		return r.ID + " passes, and no sabotage makes it fail; if what it refuses does not exist yet, give it `needs`, or else a trap"
	case isNew && kind == claims.Goal && r.Status == sense.Broken && r.SeenRed != "" && !r.Faulty:
		return "" // what it measures is yet to be written
	case r.Faulty, r.Status == sense.Broken && (isNew || was.Status != sense.Broken):
		return fmt.Sprintf("%s is BROKEN: %s", r.ID, r.Reason)
	case isNew && mine && r.Status == sense.Skipped:
		return fmt.Sprintf("%s shows nothing: %s", r.ID, r.Reason)
	case isNew && mine && kind == claims.Guard && r.Status == sense.Red:
		return r.ID + " is a guard, but does not hold today; make it a goal"
	}
	return ""
}

// untraced words the faults of the traces for an author, who cannot change a goal.
func untraced(contract *claims.Contract) (faults []string) {
	traces, err := goals.Traces(contract)
	if err != nil {
		return []string{err.Error()}
	}
	for _, t := range traces {
		for _, a := range t.Assertions {
			if slices.Contains(t.Unclaimed, a.ID) {
				faults = append(faults, fmt.Sprintf("no required claim of the suite %s asserts %s: %s", t.Suite, a.ID, a.Text))
			}
		}
		for _, u := range t.Unknown {
			faults = append(faults, fmt.Sprintf("%s asserts %s, which is no assertion of its suite's goal", u.Claim, u.ID))
		}
	}
	return faults
}
