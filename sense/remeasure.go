package sense

import (
	"context"

	"github.com/samber/lo"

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
