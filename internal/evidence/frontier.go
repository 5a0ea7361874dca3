package evidence

import (
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
)

// A Point is a function on the frontier.
type Point struct {
	ID      string         `json:"id"`
	Path    string         `json:"path"`
	Line    int            `json:"line"`
	End     int            `json:"end"`
	State   frontier.State `json:"state"`
	Weight  int            `json:"weight"`
	Reasons []string       `json:"reasons"`
}

// Top returns the first few of the ranked points that are on the frontier.
func Top(ranked []frontier.Point) []Point {
	const most = 50
	return lo.Map(lo.Slice(frontier.Open(ranked), 0, most), func(p frontier.Point, _ int) Point {
		return Point{p.ID, p.File, p.Line, p.End, p.State, p.Weight, p.Reasons}
	})
}
