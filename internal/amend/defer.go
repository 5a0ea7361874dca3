package amend

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

// Defer records the owner's decision to leave points uncovered, or to let mutants survive. A name is the id of a
// point or a mutant, or else a file, folder or glob that stands for its points on the frontier, which takes a measurement.
// Deferrals that are seen to have lapsed are dropped.
func Defer(ctx context.Context, p *project.Project, names []string, reason string) ([]frontier.Point, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	bodies, complete, err := p.Sensor.Bodies(ctx, p.Request(contract), names)
	if err != nil {
		return nil, err
	}
	ids, others := lo.FilterReject(names, func(name string, _ int) bool { return lo.HasKey(bodies, name) })
	chosen := lo.Map(ids, func(id string, _ int) frontier.Point { return frontier.Point{ID: id, Body: bodies[id]} })
	if len(others) > 0 {
		found, err := findPoints(ctx, p, others, bodies)
		if err != nil {
			return nil, err
		}
		chosen, complete = append(chosen, found...), true
	}
	kept := lo.PickBy(contract.Deferrals, func(id string, d claims.Deferral) bool {
		return !complete || bodies[id] == d.Body || bodies[frontier.PointOf(id)] == d.Body
	})
	chosen = lo.UniqBy(chosen, func(point frontier.Point) string { return point.ID })
	return chosen, write(ctx, p, claims.Files{claims.DeferredFile: withDeferred(kept, chosen, reason).Encode()})
}

// findPoints measures the work tree, and completes bodies with the points that only a measurement shows.
func findPoints(ctx context.Context, p *project.Project, names []string, bodies map[string]string) (chosen []frontier.Point, _ error) {
	if id, ok := lo.Find(names, func(name string) bool { return lo.HasKey(bodies, frontier.PointOf(name)) }); ok {
		return nil, project.Usagef("%q names no mutant; `recurve drill` gives the id of each that survives", id)
	}
	m, err := p.SenseCode(ctx)
	if err != nil {
		return nil, err
	}
	points := m.Surface()
	for _, point := range points {
		bodies[point.ID] = point.Body
	}
	for _, name := range names {
		found := lo.Filter(points, func(point frontier.Point, _ int) bool {
			return point.ID == strings.TrimPrefix(name, "./") || point.State.OnFrontier() && paths.Match([]string{name}, point.File)
		})
		if len(found) == 0 {
			return nil, project.Usagef("%q names no point to defer; %s", name, nearPoints(points, name))
		}
		chosen = append(chosen, found...)
	}
	return chosen, nil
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
