package sense

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/world"
)

// Remeasure measures a tree that needs no review, because a run certified it or the owner made it.
// Unlike [Sensor.Start] it is no new base: all that the run answers for since c.Green still counts.
func (s *Sensor) Remeasure(ctx context.Context, c Candidate) (m *Measurement, err error) {
	req := c.request()
	req.Tree, req.freed = c.Tree, lo.Map(c.Rules.Exemptions, func(e Exemption, _ int) string { return e.Path })
	if c.Tree != c.Green.Tree {
		if req.Contract, err = LoadContract(ctx, s.lab.Repo, c.Tree); err != nil {
			return nil, err
		}
	}
	if m, err = s.Sense(ctx, req); err == nil && m.Vector.Zero() {
		m, err = s.certify(ctx, c, m)
	}
	if err != nil {
		return nil, err
	}
	m.Tree, m.Contract = c.Tree, m.Contract.With(m.Ledger(), nil)
	return m, nil
}

// Trees lists the trees that the measurement may still read.
func (m *Measurement) Trees() []world.Tree { return []world.Tree{m.Tree, m.bench.Tree} }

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

// Pin returns exemptions that let these paths be just as the tree has them, and nothing else.
func (m *Measurement) Pin(ctx context.Context, tree world.Tree, paths []string, reason string) ([]Exemption, error) {
	files, err := m.bench.Repo.List(ctx, tree)
	return lo.Map(paths, func(name string, _ int) Exemption {
		return Exemption{Path: name, Reason: reason, Content: content(files, name)}
	}), err
}

func content(files world.Files, name string) string {
	file := files.Find(name)
	return lo.Ternary(file.Exists(), file.Mode+" "+file.ID, "none")
}

// applying drops the exemptions that are pinned to other content than the tree's.
func (m *Measurement) applying(ctx context.Context, tree world.Tree, exemptions []Exemption) ([]Exemption, error) {
	if len(exemptions) == 0 {
		return nil, nil
	}
	files, err := m.bench.Repo.List(ctx, tree)
	return lo.Filter(exemptions, func(e Exemption, _ int) bool { return e.Content == "" || e.Content == content(files, e.Path) }), err
}
