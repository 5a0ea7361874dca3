package sense

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/world"
)

// traces yields what each GREEN claim runs.
func (m *Measurement) traces() iter.Seq2[*Result, frontier.Trace] {
	return func(yield func(*Result, frontier.Trace) bool) {
		for _, r := range m.Results {
			for _, c := range r.checkers() {
				if !yield(r, c.trace) {
					return
				}
			}
			if r.Status == Green && !yield(r, r.charted) {
				return
			}
		}
	}
}

// coverers counts, for each point, the checks that run it.
func (m *Measurement) coverers() []int {
	counts := make([]int, len(m.runners.Functions))
	for _, trace := range m.traces() {
		for _, i := range trace.Points {
			counts[i]++
		}
	}
	return counts
}

func (m *Measurement) findFrontier(ctx context.Context) error {
	if err := m.chartReports(ctx); err != nil {
		return err
	}
	coverers := m.coverers()
	m.points = make([]frontier.Point, len(coverers))
	for i, f := range m.runners.Functions {
		p := frontier.Point{ID: f.ID, File: f.File, Line: f.Line, End: f.End, Body: f.Body}
		if coverers[i] == 0 {
			p.Note = m.runners.Unmeasurable(int32(i))
		}
		deferred := m.Contract.Deferrals.Holds(p.ID, p.Body) || m.Contract.Has(p.File) // no agent could test or delete that
		p.State = frontier.Classify(coverers[i] > 0, deferred, p.Note == "")
		if p.State == frontier.Uncovered && lo.HasKey(m.Contract.Deferrals, p.ID) {
			p.Note = "changed since it was deferred"
		}
		m.points[i] = p
	}
	return nil
}

// Frontier lists the ids of the points on the frontier, unranked.
func (m *Measurement) Frontier() []string {
	return lo.Map(frontier.Open(m.points), func(p frontier.Point, _ int) string { return p.ID })
}

// Surface lists every point with its state, unranked.
func (m *Measurement) Surface() []frontier.Point {
	points := slices.Clone(m.points)
	m.markPinned(points)
	return points
}

// recentCommits is how far back a change still counts towards a point's risk.
const recentCommits = 50

// Points returns the ranked frontier or, with all, the whole surface with the claims that run each point.
func (m *Measurement) Points(ctx context.Context, all bool) ([]frontier.Point, error) {
	if !all && m.Vector.Uncovered == 0 {
		return []frontier.Point{}, nil
	}
	changes, err := clone.RecentChanges(ctx, m.bench.Repo, recentCommits)
	if err != nil {
		return nil, err
	}
	points := slices.Clone(m.points)
	if all {
		if err := m.separate(ctx, m.Results); err != nil {
			return nil, err
		}
		m.attribute(points)
	}
	for i, risk := range m.runners.Risks() {
		p := &points[i]
		p.Risk, p.Risk.Changes = risk, changes[p.File]
		if p.Claims == nil {
			p.Claims = []string{}
		}
		p.Weigh()
	}
	frontier.Rank(points)
	return lo.Ternary(all, points, frontier.Open(points)), nil
}

func (m *Measurement) attribute(points []frontier.Point) {
	for r, trace := range m.traces() {
		for _, i := range trace.Points {
			if ids := points[i].Claims; len(ids) == 0 || ids[len(ids)-1] != r.ID {
				points[i].Claims = append(ids, r.ID)
			}
		}
	}
	m.markPinned(points)
}

func (m *Measurement) markPinned(points []frontier.Point) {
	pinned := m.pins().Points
	for i := range points {
		if points[i].State == frontier.Covered && pinned[points[i].ID] {
			points[i].State = frontier.Pinned
		}
	}
}

// Deferrable lists the frontier as [Measurement.Defer] takes it: each point's id, an @, and the hash of its body.
func (m *Measurement) Deferrable() []string {
	return lo.Map(frontier.Open(m.points), func(p frontier.Point, _ int) string { return p.ID + "@" + p.Body })
}

// Defer returns the tree with those of the points deferred that are on the frontier and have not changed.
func (m *Measurement) Defer(ctx context.Context, points []string, reason string) (world.Tree, error) {
	deferrals := lo.Assign(m.Contract.Deferrals)
	if points = lo.Intersect(points, m.Deferrable()); len(points) == 0 {
		return m.Tree, nil
	}
	for _, point := range points {
		at := strings.LastIndexByte(point, '@')
		deferrals[point[:at]] = claims.Deferral{Body: point[at+1:], Reason: reason}
	}
	return m.bench.Repo.Write(ctx, m.Tree, claims.Files{claims.DeferredFile: deferrals.Encode()})
}
