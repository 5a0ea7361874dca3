package explore_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/seeded"
)

var (
	outcomes = rapid.SampledFrom([]explore.Outcome{explore.Killed, explore.Survived, explore.Faulted, ""})
	attempts = rapid.Custom(func(t *rapid.T) explore.Attempt {
		kind := rapid.SampledFrom([]string{"numeric", "fuzz", "symbolic", "adversary", "partial-proof", "other"}).Draw(t, "kind")
		return attempt(kind, outcomes.Draw(t, "decoy"), outcomes.Draw(t, "real"))
	})
)

func attempt(kind string, decoy, real explore.Outcome) explore.Attempt {
	return explore.Attempt{Kind: kind, Decoy: explore.Trial{Outcome: decoy}, Real: explore.Trial{Outcome: real}}
}

func survivals(kinds ...string) []explore.Attempt {
	return lo.Map(kinds, func(kind string, _ int) explore.Attempt { return attempt(kind, explore.Killed, explore.Survived) })
}

func TestNoSurvivalWithoutAKilledDecoy(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		green, all := rapid.Bool().Draw(t, "green"), rapid.SliceOfN(attempts, 0, 6).Draw(t, "attempts")
		calibrated := lo.Filter(all, func(a explore.Attempt, _ int) bool { return a.Decoy.Outcome == explore.Killed })
		real := lo.CountValuesBy(calibrated, func(a explore.Attempt) explore.Outcome { return a.Real.Outcome })
		for _, a := range all {
			if told := a.Calibrated() && a.Real.Outcome != ""; a.Outcome() != lo.Ternary(told, a.Real.Outcome, explore.Faulted) {
				t.Fatalf("%+v counts as %q", a, a.Outcome())
			}
		}
		got, without := explore.Score(green, all), explore.Score(green, calibrated)
		if got.Attempts = without.Attempts; !reflect.DeepEqual(got, without) {
			t.Fatalf("uncalibrated falsifiers turn %+v into %+v", without, got)
		}
		if got.Count != real[explore.Survived] || lo.Sum(lo.Values(got.ByKind)) != got.Count || (got.Strength > 0) != (got.Count > 0) {
			t.Fatalf("the profile is %+v, with %d survivals", got.Profile, real[explore.Survived])
		}
		killed := real[explore.Killed] > 0
		for standing, want := range map[explore.Standing]bool{
			explore.Promoted: green, explore.Falsified: !green && killed, explore.Surviving: !green && !killed && got.Count > 0,
		} {
			if (got.Standing == standing) != want {
				t.Fatalf("the standing is %s", got.Standing)
			}
		}
		sound := explore.Report{Conjectures: []explore.Conjecture{got}}.Sound()
		if sound != lo.Ternary(green, !killed, killed || got.Count > 0) {
			t.Fatalf("a report of %+v has Sound() = %v", got, sound)
		}
	})
}

func TestRank(t *testing.T) {
	scored := func(id string, green bool, all []explore.Attempt) explore.Conjecture {
		c := explore.Score(green, all)
		c.ID = id
		return c
	}
	want := []explore.Conjecture{
		scored("z", false, survivals("numeric", "partial-proof")),
		scored("y", false, survivals("adversary")),
		scored("x", false, survivals("fuzz", "numeric")),
		scored("a", false, survivals("symbolic")),
		scored("b", false, survivals("fuzz")),
		scored("w", false, survivals("numeric", "other", "numeric")),
		scored("c", false, append(survivals("partial-proof"), attempt("fuzz", explore.Killed, explore.Killed))),
		scored("d", false, nil),
		scored("e", true, survivals("partial-proof")),
	}
	if got := lo.Map(want[:6], func(c explore.Conjecture, _ int) int { return c.Strength }); !slices.Equal(got, []int{4, 3, 2, 2, 2, 1}) {
		t.Errorf("the strengths are %v", got)
	}
	seeded.Check(t, func(t *rapid.T) {
		got := rapid.Permutation(want).Draw(t, "order")
		if explore.Rank(got); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	})
}
