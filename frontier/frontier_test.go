package frontier

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/seeded"
)

func TestRank(t *testing.T) {
	want := []Point{
		{ID: "z", Weight: 5, State: Uncovered}, {ID: "a", Weight: 2, State: Unmeasurable}, {ID: "b", Weight: 2, State: Uncovered},
		{ID: "c", Weight: 9, State: Deferred}, {ID: "d", Weight: 9, State: Pinned}, {ID: "e", Weight: 1, State: Covered},
	}
	same := func(a, b Point) bool { return a.ID == b.ID }
	seeded.Check(t, func(t *rapid.T) {
		got := rapid.Permutation(want).Draw(t, "points")
		if Rank(got); !slices.EqualFunc(got, want, same) || !slices.EqualFunc(Open(got), want[:3], same) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestWeigh(t *testing.T) {
	for _, c := range []struct {
		point   Point
		weight  int
		reasons string
	}{
		{Point{}, 1, ""},
		{Point{Note: "not built", Risk: Risk{Branches: 1, Callers: 1, Changes: 1}}, 5, "not built, 1 branch, 1 caller, 1 recent change"},
		{Point{Risk: Risk{Branches: 4, Exported: true, Callers: 1000}}, 28, "4 branches, exported, 1000 callers"},
	} {
		if c.point.Weigh(); c.point.Weight != c.weight || strings.Join(c.point.Reasons, ", ") != c.reasons {
			t.Errorf("got %+v, want %d for %q", c.point, c.weight, c.reasons)
		}
	}
}

func TestClassify(t *testing.T) {
	got := []State{Classify(true, true, true), Classify(false, true, false), Classify(false, false, true), Classify(false, false, false)}
	if !slices.Equal(got, []State{Covered, Deferred, Uncovered, Unmeasurable}) {
		t.Errorf("got %v", got)
	}
}

func TestLinesOfErrsOnlyTowardsRan(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		first := rapid.IntRange(1, 500).Draw(t, "first")
		last := first + rapid.IntRange(0, 300).Draw(t, "length")
		from := rapid.IntRange(first-1, last).Draw(t, "from")
		to := rapid.IntRange(max(from, first), last+1).Draw(t, "to")
		set := LinesOf(from, to, first, last)
		for line := first; line <= last; line++ {
			has, ran := set&LinesOf(line, line, first, last) != 0, from <= line && line <= to
			if ran && !has || has && !ran && last-first < 64 {
				t.Fatalf("line %d: in the set is %t", line, has)
			}
		}
	})
}

func TestTrace(t *testing.T) {
	trace := NewTrace(map[int32]Lines{9: 1, 2: 6, 5: 8})
	if got := lo.Map([]int32{2, 3, 5, 9}, func(point int32, _ int) Lines { return trace.Ran(point) }); !slices.Equal(got, []Lines{6, 0, 8, 1}) {
		t.Errorf("got %v", got)
	}
	ran := map[int32]Lines{2: 1, 3: 1}
	if trace.AddTo(ran); !maps.Equal(ran, map[int32]Lines{2: 7, 3: 1, 5: 8, 9: 1}) {
		t.Errorf("merged: %v", ran)
	}
}
