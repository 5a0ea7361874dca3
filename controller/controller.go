// Package controller turns a history of progress vectors into a verdict.
// It does no I/O and reads no clock, so a recorded history always replays to
// the same verdicts.
package controller

// A Verdict tells a loop what to do next.
type Verdict string

// The verdicts.
const (
	Continue    Verdict = "CONTINUE"
	Pivot       Verdict = "PIVOT"
	StopRevert  Verdict = "STOP-REVERT"
	StopSuccess Verdict = "STOP-SUCCESS"
	StopWaived  Verdict = "STOP-WAIVED" // nothing is left to do, but only thanks to a waiver
)

// A Reason says which rule gave a verdict.
type Reason string

// The reasons. The last four explain a PIVOT or a STOP-REVERT.
const (
	Start        Reason = "start"
	Done         Reason = "done"
	Waived       Reason = "waived"
	Best         Reason = "best"
	Converging   Reason = "converging"
	Stall        Reason = "stall"
	Diverged     Reason = "diverged"
	Thrashing    Reason = "thrashing"
	Unmeasurable Reason = "unmeasurable"
	Flat         Reason = "flat"
)

// A Decision is the controller's answer to the newest vector.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	Reason  Reason  `json:"reason"`
}

// Keeps reports whether the vector's tree becomes the last green.
func (d Decision) Keeps() bool { return d.Reason == Best || d.Finishes() }

// Finishes reports whether nothing is left to do.
func (d Decision) Finishes() bool { return d.Verdict == StopSuccess || d.Verdict == StopWaived }

// Limits bound how long a history may go without a best.
type Limits struct {
	Patience int // stalls that end the work on an item
	Pivots   int // changes of item between two bests
}

// DefaultLimits apply when the contract sets none.
var DefaultLimits = Limits{Patience: 2, Pivots: 3}

// Decide returns the decision on the last vector of history.
func Decide(history []Vector, limits Limits) Decision {
	var state State
	decision := Decision{Continue, Start}
	for _, v := range history {
		state, decision = state.Next(v, limits)
	}
	return decision
}

// State is all that the controller remembers. Its zero value is the empty history.
type State struct {
	started bool
	best    Vector
	pivots  int
	streak  streak
}

// A streak sums up the vectors since the last best or pivot.
type streak struct {
	begun  bool
	stalls int
	lowest score
	// How many of the stalls had each fault.
	diverged, regressed, broken int
}

// Next takes one more vector.
func (s State) Next(v Vector, limits Limits) (State, Decision) {
	if v.Zero() && v.Waived > 0 {
		return State{started: true, best: v}, Decision{StopWaived, Waived}
	}
	if v.Zero() {
		return State{started: true, best: v}, Decision{StopSuccess, Done}
	}
	if !s.started || v.beats(s.best) {
		return State{started: true, best: v}, Decision{Continue, Best}
	}
	reason := s.streak.add(v)
	if s.streak.stalls < limits.Patience {
		return s, Decision{Continue, reason}
	}
	reason = s.streak.fault()
	if v.Alternatives > 0 && s.pivots < limits.Pivots {
		s.pivots++
		s.streak = streak{}
		return s, Decision{Pivot, reason}
	}
	return s, Decision{StopRevert, reason}
}

func (k *streak) add(v Vector) Reason {
	first, lower := !k.begun, v.score().below(k.lowest)
	k.begun = true
	if first || lower {
		k.lowest = v.score()
	}
	if lower && !first && !v.Divergent {
		return Converging
	}
	k.stalls++
	k.diverged += count(v.Divergent)
	k.regressed += count(v.Regressed > 0)
	k.broken += count(v.Broken > 0)
	return Stall
}

func (k *streak) fault() Reason {
	switch k.stalls {
	case k.diverged:
		return Diverged
	case k.regressed:
		return Thrashing
	case k.broken:
		return Unmeasurable
	}
	return Flat
}
