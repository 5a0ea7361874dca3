package frontier

// A Fate is what became of a mutant.
type Fate string

// The fates. Only Killed shows that a check can fail.
const (
	Killed    Fate = "killed"
	Survived  Fate = "survived"
	Unreached Fate = "uncovered" // no passing claim runs the line
	Hung      Fate = "hung"
	Invalid   Fate = "invalid" // it does not compile
	Unsure    Fate = "unsure"  // the unmutated control failed too
)

// A Mutant is one small act of sabotage.
type Mutant struct {
	Point    string `json:"point"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Operator string `json:"operator"`
	Change   string `json:"change"`
	Diff     string `json:"diff"`
	Status   Fate   `json:"status"`
	By       string `json:"by,omitempty"` // the claim that noticed

	Asserted bool `json:"-"` // it was killed by a failed assertion, not by a crash
}
