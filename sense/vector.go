package sense

import (
	"maps"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A past says how each claim stood before.
type past interface {
	regressed(r *Result) bool
	skipped(r *Result) bool
}

type baseline struct{}

func (baseline) regressed(*Result) bool { return false }
func (baseline) skipped(*Result) bool   { return true }

type lastGreen map[string]*Result

func (g lastGreen) regressed(r *Result) bool {
	was := g[r.ID]
	return was != nil && (was.Status == Green || r.Claim.Kind == claims.Never && was.ran() && !r.ran())
}

// A guard that could not compile through no fault of its own may always have skipped.
func (g lastGreen) skipped(r *Result) bool {
	was := g[r.ID]
	return was != nil && (was.Status == Skipped || len(was.Tests) == 1 && was.Tests[0].Collateral())
}

type ledger struct {
	claims.Ledger
	red, skips map[string]struct{}
}

func (l ledger) regressed(r *Result) bool {
	if r.Claim.Kind == claims.Guard {
		return r.Status == Red && !lo.HasKey(l.red, r.ID)
	}
	return r.Status == Red && l.Claims[r.ID].Closed
}

// With no ledger there is no base to differ from.
func (l ledger) skipped(r *Result) bool { return l.Version == 0 || lo.HasKey(l.skips, r.ID) }

// compare sets what each claim counts as, which depends on how it stood before.
func (m *Measurement) compare(req Request) {
	kept := m.Contract.Ledger
	var before past = ledger{kept, lo.Keyify(kept.RedGuards), lo.Keyify(kept.SkippedGuards)}
	if req.Baseline {
		before = baseline{}
	} else if req.Green != nil {
		before = lastGreen(req.Green.ByID())
		m.callRoll(req.Green)
		m.callReports(req.Green)
	}
	for _, r := range m.Results {
		excused := r.Status == Skipped && r.Claim.Kind == claims.Guard && before.skipped(r)
		if r.Status == Skipped && !excused && r.Claim.Test != "" {
			r.set(Broken, r.Reason+", and was not skipped before; if that is right, `recurve approve` records it")
		}
		switch {
		case r.Status == Green || excused || r.Claim.Optional:
		case before.regressed(r) && !r.Claim.ByOwner():
			r.Counts = CountRegressed
		case r.Status == Broken:
			r.Counts = CountBroken
		default:
			r.Counts = CountOpen
		}
	}
}

// callRoll breaks each claim that has lost a test since the last green, however it was lost.
func (m *Measurement) callRoll(green *Measurement) {
	now, roll := m.ByID(), sync.OnceValue(m.runners.Roll)
	// The runner's configuration, which no agent can change, may pass over a file whose tests were only presumed.
	expected := func(t Test, _ int) bool { return !t.Presumed || lo.HasKey(roll(), t.Unit) }
	for _, was := range green.Results {
		r := now[was.ID]
		if r == nil && len(lo.Filter(was.Tests, expected)) > 0 && !was.OnlyBuilds() && !slices.Contains(m.freed, was.Tests[0].File) {
			r = &Result{ID: was.ID, Claim: was.Claim, Status: Green, runners: m.runners}
			m.Results = append(m.Results, r)
		}
		if r == nil || r.Status != Green {
			continue
		}
		tests := lo.KeyBy(r.Tests, Test.Check)
		for _, old := range lo.Filter(was.Tests, expected) {
			if test, found := tests[old.Check()]; !found {
				r.set(Broken, old.Name+" is no longer among the tests that are built")
			} else if why := lostSubtest(old.result.Subtests, test.result.Subtests); why != "" {
				r.set(Broken, why)
			}
		}
	}
}

// lostSubtest allows for names that change between runs, and for passing cases that go away with the code that they were of.
func lostSubtest(before, now map[string]runner.Verdict) string {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		verdict, found := now[name]
		switch {
		case before[name] == runner.Skipped:
		case verdict == runner.Skipped:
			return name + " was skipped, and ran before"
		case !found && len(now) < len(before) && (before[name] == runner.Failed || len(now) == 0):
			return name + " ran before, and does not now"
		}
	}
	return ""
}

// Accepted reports whether the claim is a counterexample that the tree accepts.
func (r *Result) Accepted() bool { return r.observation().Accepts() }

// String is the status as a sentence.
func (r *Result) String() string { return r.ID + " is " + string(r.Status) + ": " + r.Reason }

func (r *Result) observation() fidelity.Observation {
	return fidelity.Observation{Kind: r.Claim.Kind, Failed: r.Status == Red && r.Failed}
}

func (m *Measurement) count() controller.Vector {
	counts := lo.CountValuesBy(m.Results, func(r *Result) Count { return r.Counts })
	return controller.Vector{
		Open: counts[CountOpen], Regressed: counts[CountRegressed], Broken: counts[CountBroken],
		Waived:    lo.CountBy(m.Results, func(r *Result) bool { return r.Status == Waived }),
		Uncovered: lo.CountBy(m.points, func(p frontier.Point) bool { return p.State.OnFrontier() }),
		Divergent: fidelity.Divergent(lo.Map(m.Results, func(r *Result, _ int) fidelity.Observation { return r.observation() })),
	}
}

// Unmet returns the claims that stand between the tree and success, the gravest first.
func (m *Measurement) Unmet() []*Result {
	gravity := func(r *Result) int {
		return slices.Index([]bool{r.Accepted(), r.Counts == CountRegressed, r.Status == Red, r.Status == Broken, true}, true)
	}
	unmet := lo.Filter(m.Results, func(r *Result, _ int) bool { return r.Counts != "" || r.Accepted() })
	slices.SortStableFunc(unmet, func(a, b *Result) int { return gravity(a) - gravity(b) })
	return unmet
}

// Ledger returns the ledger that describes this tree.
func (m *Measurement) Ledger() claims.Ledger {
	l := claims.Ledger{Claims: map[string]claims.Entry{}}
	present := m.runners.Roll()
	l.Captured = lo.Filter(m.Contract.Ledger.Captured, func(c claims.Capture, _ int) bool { return len(present.Named(c.Guard().Tests)) > 0 })
	for _, r := range m.Results {
		switch {
		case r.mustFail() && r.SeenRed != "":
			l.Claims[r.ID] = claims.Entry{Closed: r.Status == Green, SeenRed: r.SeenRed, Check: m.checkHash(r)}
		case r.mustFail() || r.Claim.ByOwner():
		case r.Status == Skipped:
			l.SkippedGuards = append(l.SkippedGuards, r.ID)
		case r.Status != Green:
			l.RedGuards = append(l.RedGuards, r.ID)
		}
	}
	return l
}
