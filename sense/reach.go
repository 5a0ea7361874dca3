package sense

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/check"
)

// traced returns the surface as the checks that have run so far cover it.
func (m *Measurement) traced(ctx context.Context) ([]frontier.Point, error) {
	if err := m.separate(ctx, lo.Reject(m.Results, func(r *Result, _ int) bool { return r.Status == Green })); err != nil {
		return nil, err
	}
	err := m.findFrontier(ctx)
	return slices.Clone(m.points), err
}

func (m *Measurement) judgeCoverage(ctx context.Context, r *Result) (check.Verdict, error) {
	points, err := m.traced(ctx)
	return check.Coverage(*r.Claim.Coverage, slices.DeleteFunc(points, func(p frontier.Point) bool { return m.Contract.Has(p.File) })), err
}

// gainsByTests reports whether it is honest that new tests have given the claim its status.
func (r *Result) gainsByTests() bool {
	return r.Claim.Coverage != nil && r.Status == Green || r.Claim.Manual != ""
}

func (m *Measurement) judgeWired(ctx context.Context, r *Result) (check.Verdict, error) {
	c := *r.Claim.Wired
	points, err := m.traced(ctx)
	if c.By != "" || err != nil {
		m.attribute(points)
		return check.RunBy(c, points), err
	}
	for _, id := range lo.Ternary(strings.Contains(c.From, "#"), []string{c.Function, c.From}, []string{c.Function}) {
		if _, fault, ok := check.Find(id, points); !ok {
			return fault, nil
		}
	}
	return m.reuse(r, m.bench.Content(), func() (check.Verdict, error) {
		program, err := m.project.Link(ctx, c.From)
		if err != nil || program.Fault != "" {
			return check.Missing.Saying("%s", program.Fault).With(program.Output), err
		}
		return check.Linked(c, program.Symbol(c.Function), program.Graph), nil
	})
}
