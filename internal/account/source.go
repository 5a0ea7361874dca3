package account

import (
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/world"
)

// A Frontier is the riskiest functions that no passing claim runs.
type Frontier struct {
	Size     int         `json:"size"` // Points may be fewer
	Points   []OpenPoint `json:"points"`
	Measured time.Time   `json:"measured,omitzero"` // for a work tree
	Stale    bool        `json:"stale,omitempty"`   // that has changed since
}

// An OpenPoint is a point with the start of its source, which is empty if that cannot be read any more.
type OpenPoint struct {
	evidence.Point
	Source []string `json:"source"`
}

// withSource reads each point's lines from the tree that was measured, never from a folder.
func withSource(ctx context.Context, p *project.Project, tree world.Tree, points []evidence.Point) []OpenPoint {
	const mostBytes, mostLines, longestLine = 32 << 20, 80, 300
	var contents map[string][]byte
	if len(points) > 0 {
		all, _ := p.Repo.List(ctx, tree)
		files := lo.UniqMap(points, func(point evidence.Point, _ int) world.File { return all.Find(point.Path) })
		contents, _ = p.Repo.ReadAtMost(ctx, mostBytes, lo.Filter(files, func(f world.File, _ int) bool { return f.Exists() })...)
	}
	lines := lo.MapValues(contents, func(data []byte, _ string) []string { return strings.Split(string(data), "\n") })
	return lo.Map(points, func(point evidence.Point, _ int) OpenPoint {
		from := max(point.Line, 1) - 1
		own := lo.Slice(lines[point.Path], from, min(max(point.End, from+1), from+mostLines))
		return OpenPoint{point, lo.Map(own, func(line string, _ int) string { return lo.Substring(strings.TrimSuffix(line, "\r"), 0, longestLine) })}
	})
}
