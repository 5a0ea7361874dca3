package project

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
)

// Sense measures the work tree as it is.
func (p *Project) Sense(ctx context.Context, contract *claims.Contract, rigour sense.Rigour) (*sense.Measurement, error) {
	return p.senseWith(ctx, sense.Request{Contract: contract, Rigour: rigour})
}

// senseWith is [Project.Sense] for a request, whose tree it fills in. A measurement of only some claims is no evidence.
func (p *Project) senseWith(ctx context.Context, req sense.Request) (*sense.Measurement, error) {
	req.Tree, req.Head = p.Tree, p.Repo.Head
	m, err := p.Sensor.Sense(ctx, req)
	if err == nil && len(req.Only) == 0 {
		p.Record(m)
	}
	return m, err
}

// Matrix measures the work tree by its own contract, which must have something to measure. traps fires every trap.
func (p *Project) Matrix(ctx context.Context, rigour sense.Rigour, traps bool) (*sense.Measurement, error) {
	contract, err := p.Contract(ctx)
	if err == nil {
		err = measurable(contract)
	}
	if err != nil {
		return nil, err
	}
	return p.senseWith(ctx, sense.Request{Contract: contract, Rigour: rigour, Traps: lo.Ternary(traps, contract.IDs(), nil)})
}

// Blocking lists what a gate fails on: claims that are regressed or broken, and accepted counterexamples. Open goals pass.
func Blocking(m *sense.Measurement) []*sense.Result {
	return lo.Filter(m.Unmet(), func(r *sense.Result, _ int) bool { return r.Counts != sense.CountOpen || r.Accepted() })
}

// Record keeps a measurement of the work tree as evidence, if the repository has a contract.
func (p *Project) Record(m *sense.Measurement) {
	if p.Exists(claims.SettingsFile) {
		p.Unrecorded = p.Recorder.WorkTree(p.Tree, m)
	}
}

// Measure returns the results of one claim of the work tree's contract, having fired its traps. A guard with a pattern has one for each test.
func (p *Project) Measure(ctx context.Context, id string) ([]*sense.Result, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	m, err := p.senseWith(ctx, sense.Request{Contract: contract, Traps: []string{id}})
	if err != nil {
		return nil, err
	}
	return lo.Filter(m.Results, func(r *sense.Result, _ int) bool { return r.Claim.ID == id }), nil
}

// Points ranks the frontier of a measurement of the work tree or, with all, its whole surface.
func (p *Project) Points(ctx context.Context, m *sense.Measurement, all bool) ([]frontier.Point, error) {
	ranked, err := m.Points(ctx, all)
	if err == nil {
		remember(p, LastFrontier, TopPoints{m.Vector.Uncovered, evidence.Top(ranked)})
	}
	return ranked, err
}

// Survey measures the work tree and ranks its frontier, as `matrix` and `frontier` do.
func (p *Project) Survey(ctx context.Context) (*sense.Measurement, error) {
	contract, err := p.ContractOrDefault(ctx)
	if err != nil {
		return nil, err
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err == nil {
		_, err = p.Points(ctx, m, false)
	}
	return m, err
}

// Explore scores the conjectures of the work tree.
func (p *Project) Explore(ctx context.Context) (explore.Report, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return explore.Report{}, err
	}
	if conjectures, strays := explore.Find(p.Repo, contract); len(conjectures) == 0 {
		return explore.Report{Conjectures: []explore.Conjecture{}, Strays: strays}, nil
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err != nil {
		return explore.Report{}, err
	}
	found, err := explore.Run(ctx, m)
	if err == nil {
		remember(p, LastExplore, found.Conjectures)
	}
	return found, err
}
