package frontier

import (
	"maps"
	"slices"
)

// A Trace is what one check ran: points, by their index in a surface, and the
// lines of each. It is two flat slices because a large suite holds millions of entries.
type Trace struct {
	Points []int32 // ascending
	Lines  []Lines
}

// Lines is a set of a function's lines. In a function of more than 64, neighbours
// share a bit, so the set can err only towards "ran".
type Lines uint64

// LinesOf returns the set from..to, in a function that spans first..last.
func LinesOf(from, to, first, last int) Lines {
	const width = 64
	bit := func(line int) int { return (min(max(line, first), last) - first) * width / max(last-first+1, width) }
	return ^Lines(0) >> (width - 1 - bit(to)) &^ (1<<bit(from) - 1)
}

// NewTrace packs the lines that ran, by point.
func NewTrace(ran map[int32]Lines) Trace {
	t := Trace{Points: slices.AppendSeq(make([]int32, 0, len(ran)), maps.Keys(ran)), Lines: make([]Lines, len(ran))}
	slices.Sort(t.Points)
	for i, point := range t.Points {
		t.Lines[i] = ran[point]
	}
	return t
}

// Ran returns the lines of the point that ran.
func (t Trace) Ran(point int32) Lines {
	if i, ok := slices.BinarySearch(t.Points, point); ok {
		return t.Lines[i]
	}
	return 0
}

// AddTo merges the trace into ran.
func (t Trace) AddTo(ran map[int32]Lines) {
	for i, point := range t.Points {
		ran[point] |= t.Lines[i]
	}
}

// Within returns the part of the trace whose points are in ran.
func (t Trace) Within(ran map[int32]Lines) Trace {
	within := Trace{Points: make([]int32, 0, len(t.Points)), Lines: make([]Lines, 0, len(t.Points))}
	for i, point := range t.Points {
		if _, ok := ran[point]; ok {
			within.Points, within.Lines = append(within.Points, point), append(within.Lines, t.Lines[i])
		}
	}
	return within
}

// With returns what either trace ran.
func (t Trace) With(other Trace) Trace {
	if len(other.Points) == 0 {
		return t
	}
	both := Trace{Points: slices.Clone(other.Points), Lines: slices.Clone(other.Lines)}
	for i, point := range t.Points {
		at, found := slices.BinarySearch(both.Points, point)
		if !found {
			both.Points, both.Lines = slices.Insert(both.Points, at, point), slices.Insert(both.Lines, at, 0)
		}
		both.Lines[at] |= t.Lines[i]
	}
	return both
}
