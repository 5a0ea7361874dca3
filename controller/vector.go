package controller

import "fmt"

// A Vector is one measurement of the distance to the goal.
type Vector struct {
	Open      int  `json:"open"`      // required claims still to be met
	Regressed int  `json:"regressed"` // claims that held at the last green and no longer do
	Broken    int  `json:"broken"`    // claims that could not be measured
	Uncovered int  `json:"uncovered"` // the size of the frontier
	Divergent bool `json:"divergent"` // whether a counterexample was accepted

	// Waived counts the claims that are unmet, and that the owner has said do not apply.
	Waived int `json:"waived,omitempty"`
	// Alternatives counts the other items not tried since the last best.
	Alternatives int `json:"alternatives,omitempty"`
}

// Zero reports whether nothing is left to do.
func (v Vector) Zero() bool {
	return v == Vector{Waived: v.Waived, Alternatives: v.Alternatives}
}

// String is the line that `recurve sense` prints.
func (v Vector) String() string {
	s := fmt.Sprintf("open=%d regressed=%d broken=%d uncovered=%d divergent=%t",
		v.Open, v.Regressed, v.Broken, v.Uncovered, v.Divergent)
	if v.Waived > 0 {
		s += fmt.Sprint(" waived=", v.Waived)
	}
	return s
}

func (v Vector) beats(best Vector) bool {
	return v.score().below(best.score()) && v.Regressed == 0 && v.Broken <= best.Broken && !v.Divergent
}

// A score puts claims before coverage: no number of covered points pays for one claim.
type score struct{ unmet, uncovered int }

func (v Vector) score() score {
	return score{v.Open + v.Regressed + v.Broken + count(v.Divergent), v.Uncovered}
}

func (s score) below(other score) bool {
	return s.unmet < other.unmet || s.unmet == other.unmet && s.uncovered < other.uncovered
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
