package frontier

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// A Fate is what became of a mutant.
type Fate string

// The fates. Only Killed shows that a check can fail.
const (
	Killed    Fate = "killed"
	Survived  Fate = "survived"
	Unreached Fate = "uncovered" // no passing claim runs the line
	Hung      Fate = "hung"
	Invalid   Fate = "invalid"  // it does not compile
	Unsure    Fate = "unsure"   // the unmutated control failed too, or a fleet could not try it
	Excused   Fate = "deferred" // it survived or was not reached, and the owner has said why
)

// A Mutant is one small act of sabotage.
type Mutant struct {
	ID       string `json:"id"` // see [Name]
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

	Function int32 `json:"-"` // its index in the surface
	Reach    Lines `json:"-"` // a check that ran none of these lines cannot notice it
	Number   int   `json:"-"` // what switches it on, where all are compiled into one program; 0 leaves it out
	Edit     Edit  `json:"-"` // what makes it, where it is written into its file
}

// Name gives each mutant an id such as file.go#Func~boundary.2, for the second
// of that operator in its function. So an id lasts as long as the function's body.
func Name(mutants []*Mutant) {
	seen := map[string]int{}
	for _, m := range mutants {
		kind := m.Point + "~" + m.Operator
		seen[kind]++
		m.ID = kind + "." + strconv.Itoa(seen[kind])
	}
}

// PointOf returns the point of a mutant's id. Any other id comes back as it is.
func PointOf(id string) string {
	if at := strings.LastIndexByte(id, '~'); at > strings.LastIndexByte(id, '#') && strings.Contains(id, "#") {
		return id[:at]
	}
	return id
}

// An Edit replaces the bytes Start to End of a file.
type Edit struct {
	Start, End int
	Text       string
}

// Excerpt is a small diff of the lines of src that the edit touches.
func (e Edit) Excerpt(src []byte) string {
	lineStart := bytes.LastIndexByte(src[:e.Start], '\n') + 1
	rest, _, _ := bytes.Cut(src[e.End:], []byte("\n"))
	before, after := string(src[lineStart:e.Start]), string(rest)
	return marked("-", before+string(src[e.Start:e.End])+after) + marked("+", before+e.Text+after)
}

// marked makes one side of a small diff.
func marked(sign, text string) string {
	const most = 4
	lines := lo.Compact(lo.Map(strings.Split(text, "\n"), func(line string, _ int) string { return strings.TrimSpace(line) }))
	if len(lines) > most {
		lines = append(lines[:most-1], "…")
	}
	return strings.Join(lo.Map(lines, func(line string, _ int) string { return sign + " " + line + "\n" }), "")
}
