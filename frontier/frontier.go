// Package frontier finds the code that no passing claim runs, and ranks it by
// risk. It holds points, traces and mutants of any language, and reads no source:
// package sense finds them in a tree.
package frontier

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/samber/lo"
)

// A State says how well a point is checked.
type State string

// The states. The last two make up the frontier.
const (
	Pinned       State = "pinned"  // a passing claim runs it, and fails when it is sabotaged
	Covered      State = "covered" // a passing claim runs it
	Deferred     State = "deferred"
	Uncovered    State = "uncovered"
	Unmeasurable State = "unmeasurable" // not built on this platform, or not parseable
)

// OnFrontier reports whether a point in this state is work.
func (s State) OnFrontier() bool { return s == Uncovered || s == Unmeasurable }

// A Point is a function or method with a body.
type Point struct {
	ID      string   `json:"id"` // path/file.go#Type.Method
	File    string   `json:"file"`
	Line    int      `json:"line"`
	State   State    `json:"state"`
	Weight  int      `json:"weight"`
	Reasons []string `json:"reasons"`
	Claims  []string `json:"claims"` // the passing claims that run it

	End  int    `json:"-"` // its last line
	Body string `json:"-"` // a hash that ignores comments and layout
	Note string `json:"-"` // why it is unmeasurable, or is on the frontier although it is run
	Risk Risk   `json:"-"`
}

// Risk is what a point's rank is made of.
type Risk struct {
	Branches int
	Exported bool
	Callers  int
	Changes  int // recent commits to its file
}

// Weigh sets the point's weight and gives the reasons. Callers and changes
// count by their logarithm, so that neither drowns the code's own complexity.
func (p *Point) Weigh() {
	const exportedWeight = 3
	r := p.Risk
	p.Weight = 1 + r.Branches + lo.Ternary(r.Exported, exportedWeight, 0) + 2*bits.Len(uint(r.Callers)) + bits.Len(uint(r.Changes))
	p.Reasons = lo.Compact([]string{
		p.Note,
		counted(r.Branches, "branch", "branches"),
		lo.Ternary(r.Exported, "exported", ""),
		counted(r.Callers, "caller", "callers"),
		counted(r.Changes, "recent change", "recent changes"),
	})
}

func counted(n int, one, many string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n, " ", lo.Ternary(n == 1, one, many))
}

// Rank sorts points: the frontier first, then by weight, then by id.
func Rank(points []Point) {
	slices.SortFunc(points, func(a, b Point) int {
		if a.State.OnFrontier() != b.State.OnFrontier() {
			return lo.Ternary(a.State.OnFrontier(), -1, 1)
		}
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.ID, b.ID))
	})
}

// Classify gives a point's state. Evidence outranks a deferral.
func Classify(covered, deferred, measurable bool) State {
	switch {
	case covered:
		return Covered
	case deferred:
		return Deferred
	case measurable:
		return Uncovered
	}
	return Unmeasurable
}

// Open returns the points that are on the frontier.
func Open(points []Point) []Point {
	return lo.Filter(points, func(p Point, _ int) bool { return p.State.OnFrontier() })
}

// States lists the state of each point.
func States(points []Point) []State {
	return lo.Map(points, func(p Point, _ int) State { return p.State })
}
