package amend

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Defer records the owner's decision to leave points uncovered, or to let mutants survive. A name is the
// id of a point or a mutant, or a file, folder or glob that stands for its points on the frontier.
func Defer(ctx context.Context, p *project.Project, names []string, reason string) ([]frontier.Point, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	names, ids := lo.FilterReject(names, func(name string, _ int) bool { return frontier.PointOf(name) == name })
	mutants, err := mutantsToDefer(ctx, p, contract, ids)
	if err != nil {
		return nil, err
	}
	points, kept, err := pointsToDefer(ctx, p, contract, names)
	if err != nil {
		return nil, err
	}
	chosen := lo.UniqBy(append(points, mutants...), func(point frontier.Point) string { return point.ID })
	return chosen, write(ctx, p, claims.Files{claims.DeferredFile: withDeferred(kept, chosen, reason).Encode()})
}

// pointsToDefer also returns the contract's deferrals, less those that it saw to have lapsed.
func pointsToDefer(ctx context.Context, p *project.Project, contract *claims.Contract, names []string) (chosen []frontier.Point, _ claims.Deferrals, _ error) {
	if len(names) == 0 {
		return nil, contract.Deferrals, nil
	}
	m, err := p.SenseCode(ctx)
	if err != nil {
		return nil, nil, err
	}
	points := m.Surface()
	for _, name := range names {
		found := lo.Filter(points, func(point frontier.Point, _ int) bool {
			return point.ID == strings.TrimPrefix(name, "./") || point.State.OnFrontier() && claims.Match([]string{name}, point.File)
		})
		if len(found) == 0 {
			return nil, nil, project.Usagef("%q names no point to defer; %s", name, nearPoints(points, name))
		}
		chosen = append(chosen, found...)
	}
	bodies := lo.SliceToMap(points, func(point frontier.Point) (string, string) { return point.ID, point.Body })
	return chosen, lo.PickBy(contract.Deferrals, func(id string, d claims.Deferral) bool {
		return bodies[id] == d.Body || bodies[frontier.PointOf(id)] == d.Body
	}), nil
}

// mutantsToDefer gives each mutant as a point with its id.
func mutantsToDefer(ctx context.Context, p *project.Project, contract *claims.Contract, ids []string) ([]frontier.Point, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	bodies, err := p.Sensor.Mutants(ctx, sense.Request{Tree: p.Tree, Head: p.Repo.Head, Contract: contract}, ids)
	if id, ok := lo.Find(ids, func(id string) bool { return !lo.HasKey(bodies, id) }); ok && err == nil {
		err = project.Usagef("%q names no mutant; `recurve drill` gives the id of each that survives", id)
	}
	return lo.Map(ids, func(id string, _ int) frontier.Point { return frontier.Point{ID: id, Body: bodies[id]} }), err
}

func nearPoints(points []frontier.Point, name string) string {
	function := strings.ToLower(name[strings.LastIndexAny(name, "#.")+1:])
	near := lo.FilterMap(points, func(point frontier.Point, _ int) (string, bool) {
		return point.ID, function != "" && strings.HasSuffix(strings.ToLower(point.ID), function)
	})
	if len(near) == 0 {
		return "`recurve frontier` lists them"
	}
	return "did you mean " + text.List(near, 3) + "?"
}
