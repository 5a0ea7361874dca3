package controller_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/seeded"
)

// A transcript's line is "counts -> verdict reason" or "limits patience pivots".
// A blank line starts a new history. They are written by hand, from the rules.
func TestTranscripts(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txt")
	if len(names) == 0 {
		t.Fatal("no transcripts")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var history []controller.Vector
		limits := controller.DefaultLimits
		for i, line := range strings.Split(string(data), "\n") {
			counts, want, step := strings.Cut(line, "-> ")
			switch {
			case line == "":
				history, limits = nil, controller.DefaultLimits
			case line[0] == '#':
			case step:
				if counts != "" {
					history = append(history, parseVector(t, counts))
				}
				if d := controller.Decide(history, limits); fmt.Sprint(d.Verdict, " ", d.Reason) != want {
					t.Errorf("%s:%d: got %v, want %s", name, i+1, d, want)
				}
			default:
				if _, err := fmt.Sscanf(line, "limits %d %d", &limits.Patience, &limits.Pivots); err != nil {
					t.Fatalf("%s:%d: %v", name, i+1, err)
				}
			}
		}
	}
}

func parseVector(t *testing.T, counts string) (v controller.Vector) {
	var divergent int
	into := map[string]*int{
		"open": &v.Open, "regressed": &v.Regressed, "broken": &v.Broken,
		"uncovered": &v.Uncovered, "divergent": &divergent, "alternatives": &v.Alternatives, "waived": &v.Waived,
	}
	for field := range strings.FieldsSeq(counts) {
		key, value, _ := strings.Cut(field, "=")
		n, err := strconv.Atoi(value)
		if err != nil || into[key] == nil {
			t.Fatalf("cannot read %q", field)
		}
		*into[key] = n
	}
	v.Divergent = divergent > 0
	return v
}

const most = 2 // the highest count in a generated vector

var (
	vectors = rapid.Custom(func(t *rapid.T) controller.Vector {
		n := func(label string) int { return rapid.IntRange(0, most).Draw(t, label) }
		return controller.Vector{
			Open: n("open"), Regressed: n("regressed"), Broken: n("broken"), Uncovered: n("uncovered"),
			Alternatives: n("alternatives"), Divergent: rapid.Bool().Draw(t, "divergent"),
		}
	})
	anyLimits = rapid.Custom(func(t *rapid.T) controller.Limits {
		return controller.Limits{Patience: rapid.IntRange(1, 4).Draw(t, "patience"), Pivots: rapid.IntRange(0, 3).Draw(t, "pivots")}
	})
)

// The adversary knows every way on, and takes the longest. Bests fall strictly,
// and so do the converging vectors between two pivots, which gives the bound.
func TestEveryHistoryEnds(t *testing.T) {
	const scores = (3*most + 2) * (most + 1)
	seeded.Check(t, func(t *rapid.T) {
		limits, moves := anyLimits.Draw(t, "limits"), rapid.SliceOfN(vectors, 1, 12).Draw(t, "moves")
		bound := scores * (1 + (limits.Pivots+1)*(limits.Patience+scores))
		known := map[controller.State]int{}
		var longest func(controller.State, int) int
		longest = func(s controller.State, depth int) int {
			steps, ok := known[s]
			if depth+steps > bound {
				t.Fatalf("a history goes on past %d vectors", bound)
			}
			if ok {
				return steps
			}
			for _, v := range moves {
				if next, d := s.Next(v, limits); d.Verdict == controller.Continue || d.Verdict == controller.Pivot {
					steps = max(steps, 1+longest(next, depth+1))
				}
			}
			known[s] = steps
			return steps
		}
		longest(controller.State{}, 0)
	})
}

func TestWhatIsKept(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		limits, history := anyLimits.Draw(t, "limits"), rapid.SliceOfN(vectors, 1, 40).Draw(t, "history")
		best := history[0]
		for i, v := range history {
			d := controller.Decide(history[:i+1], limits)
			if zero := v.Open+v.Regressed+v.Broken+v.Uncovered == 0 && !v.Divergent; zero != (d.Verdict == controller.StopSuccess) {
				t.Fatalf("%v gives %v", v, d)
			}
			if i > 0 && d.Keeps() {
				if v.Regressed > 0 || v.Divergent || v.Broken > best.Broken {
					t.Fatalf("%v is kept after %v", v, best)
				}
				best = v
			}
		}
	})
}

func TestOnlyABestOrAnEndIsKept(t *testing.T) {
	start := controller.Vector{Open: 2}
	for _, c := range []struct {
		next            controller.Vector
		keeps, finishes bool
	}{
		{controller.Vector{Open: 1}, true, false},
		{controller.Vector{}, true, true},
		{controller.Vector{Waived: 1}, true, true},
		{start, false, false},
	} {
		if d := controller.Decide([]controller.Vector{start, c.next}, controller.DefaultLimits); d.Keeps() != c.keeps || d.Finishes() != c.finishes {
			t.Errorf("%v: Keeps is %t, and Finishes is %t", c.next, d.Keeps(), d.Finishes())
		}
	}
}

func TestAVectorShowsWaiversOnlyIfItHasAny(t *testing.T) {
	const counts = "open=1 regressed=2 broken=3 uncovered=4 divergent=true"
	for waived, want := range []string{counts, counts + " waived=1"} {
		if got := (controller.Vector{Open: 1, Regressed: 2, Broken: 3, Uncovered: 4, Divergent: true, Waived: waived}).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
