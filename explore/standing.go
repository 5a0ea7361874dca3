// Package explore scores conjectures: claims that are not proven yet, and that
// a battery of falsifiers tries to kill. A falsifier counts once it has killed
// a decoy, and a survival is a lead, never a proof.
package explore

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
)

// An Outcome is what one run of a falsifier did to its target.
type Outcome string

// The outcomes.
const (
	Killed   Outcome = "KILLED"
	Survived Outcome = "SURVIVED"
	Faulted  Outcome = "BROKEN" // it could not tell
)

// A Trial is one run of a falsifier.
type Trial struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	Output  string  `json:"output,omitempty"` // for a kill, the counterexample
}

// An Attempt is what one falsifier did.
type Attempt struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Decoy Trial  `json:"decoy"`
	Real  Trial  `json:"real,omitzero"` // it runs only once the decoy is killed
}

// Calibrated reports whether the falsifier has shown that it can kill.
func (a Attempt) Calibrated() bool { return a.Decoy.Outcome == Killed }

// Outcome is what the attempt counts as.
func (a Attempt) Outcome() Outcome {
	if a.Calibrated() && (a.Real.Outcome == Killed || a.Real.Outcome == Survived) {
		return a.Real.Outcome
	}
	return Faulted
}

var strengths = map[string]int{"fuzz": 2, "symbolic": 2, "adversary": 3, "partial-proof": 4}

// strength is what surviving a kind of falsifier is worth. An unknown kind is as weak as "numeric".
func strength(kind string) int { return lo.ValueOr(strengths, kind, 1) }

// A Profile sums up the calibrated falsifiers that a conjecture has survived.
type Profile struct {
	Count    int            `json:"count"`
	Strength int            `json:"strength"` // the highest; 0 with no survival
	ByKind   map[string]int `json:"by_kind"`
}

// A Standing is the state of one conjecture.
type Standing string

// The standings.
const (
	Promoted  Standing = "PROMOTED"  // its claim is GREEN
	Falsified Standing = "FALSIFIED" // a calibrated falsifier killed it
	Surviving Standing = "SURVIVING" // one ran, and none killed it
	Broken    Standing = "BROKEN"    // none could tell
)

// Standings lists them as [Rank] orders them.
var Standings = []Standing{Surviving, Falsified, Broken, Promoted}

// A Conjecture is a claim with what its battery found.
type Conjecture struct {
	ID       string   `json:"id"`
	Says     string   `json:"says"`
	Battery  string   `json:"battery"` // its folder
	Standing Standing `json:"standing"`
	Profile
	Contradicted bool      `json:"contradicted"` // its claim is GREEN, and yet it was killed
	Attempts     []Attempt `json:"falsifiers"`
}

// Score gives the standing and the profile that follow from a claim's status and its battery's attempts.
func Score(green bool, attempts []Attempt) Conjecture {
	c := Conjecture{Standing: Broken, Profile: Profile{ByKind: map[string]int{}}, Attempts: append([]Attempt{}, attempts...)}
	killed := false
	for _, a := range attempts {
		if killed = killed || a.Outcome() == Killed; a.Outcome() == Survived {
			c.Count++
			c.ByKind[a.Kind]++
			c.Strength = max(c.Strength, strength(a.Kind))
		}
	}
	switch {
	case green:
		c.Standing, c.Contradicted = Promoted, killed
	case killed:
		c.Standing = Falsified
	case c.Count > 0:
		c.Standing = Surviving
	}
	return c
}

// Rank sorts conjectures by standing, survivors first, and then by strength, count and id.
func Rank(conjectures []Conjecture) {
	slices.SortFunc(conjectures, func(a, b Conjecture) int {
		return cmp.Or(slices.Index(Standings, a.Standing)-slices.Index(Standings, b.Standing), b.Strength-a.Strength, b.Count-a.Count, cmp.Compare(a.ID, b.ID))
	})
}

// A Report holds every conjecture of a contract, ranked.
type Report struct {
	Conjectures []Conjecture `json:"conjectures"`
	Strays      []string     `json:"strays"` // folders of falsifiers that belong to no claim
}

// Sound reports whether every battery could tell, and none contradicts a GREEN claim. Being falsified is a result, and no fault.
func (r Report) Sound() bool {
	return len(r.Strays) == 0 && !slices.ContainsFunc(r.Conjectures, func(c Conjecture) bool { return c.Standing == Broken || c.Contradicted })
}
