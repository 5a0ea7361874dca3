package project

import (
	"context"
	"maps"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
)

// Defer records the owner's decision to leave points uncovered. A name is a
// point's id, or a file, folder or glob that stands for its points on the frontier.
// Deferrals that have lapsed are dropped.
func (p *Project) Defer(ctx context.Context, names []string, reason string) ([]frontier.Point, error) {
	if _, err := p.Contract(ctx); err != nil {
		return nil, err
	}
	m, err := p.SenseCode(ctx)
	if err != nil {
		return nil, err
	}
	points, err := m.Points(ctx, true)
	if err != nil {
		return nil, err
	}
	var chosen []frontier.Point
	for _, name := range names {
		found := lo.Filter(points, func(point frontier.Point, _ int) bool {
			return point.ID == strings.TrimPrefix(name, "./") || point.State.OnFrontier() && claims.Match([]string{name}, point.File)
		})
		if len(found) == 0 {
			return nil, Usagef("%q names no point to defer; %s", name, nearPoints(points, name))
		}
		chosen = append(chosen, found...)
	}
	bodies := lo.SliceToMap(points, func(point frontier.Point) (string, string) { return point.ID, point.Body })
	deferrals := withDeferred(m.Contract.Deferrals, chosen, reason)
	maps.DeleteFunc(deferrals, func(id string, d claims.Deferral) bool { return bodies[id] != d.Body })
	return lo.UniqBy(chosen, func(point frontier.Point) string { return point.ID }), p.write(ctx, claims.Files{claims.DeferredFile: deferrals.Encode()})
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
