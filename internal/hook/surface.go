package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A surface lists the files of a base that belong to the referee. An edit to any other needs no sensor.
type surface struct {
	Base   world.Commit
	Closed []string
	Tests  []string // those of them that take new Go tests, which takes no sensor to tell either
}

// judge is not sure of what takes a sensor. As there, an edit passes if it would on the base, or on the tree that the turn found.
func (s surface) judge(ctx context.Context, o project.Options, repo *world.Repo, found world.Tree, writes map[string][]byte) (_ []world.Crossing, sure bool) {
	closed := lo.Intersect(s.Closed, lo.Keys(writes))
	if len(closed) != 1 || !slices.Contains(s.Tests, closed[0]) || writes[closed[0]] == nil {
		return nil, len(closed) == 0
	}
	crossing := world.Crossing{Path: closed[0], Rule: world.RuleBoundary}
	for _, tree := range lo.Compact([]world.Tree{world.Tree(s.Base), found}) {
		files, err := repo.ListUnder(ctx, tree, crossing.Path)
		if err != nil || len(files) != 1 {
			return nil, false
		}
		old, err := repo.Read(ctx, files...)
		if crossing.Why = sense.BeyondAnOffer(crossing.Path, old[crossing.Path], writes[crossing.Path]); err != nil || crossing.Why == "" {
			return nil, err == nil
		}
	}
	exemptions, err := approval.Open(o.Home.Config, repo).Exemptions()
	return []world.Crossing{crossing}, err == nil && len(exemptions) == 0
}

func surfaceFile(repo *world.Repo) string { return filepath.Join(repo.Cache, "surface.json") }

func readSurface(repo *world.Repo) surface {
	var s surface
	if data, err := os.ReadFile(surfaceFile(repo)); err != nil || json.Unmarshal(data, &s) != nil {
		return surface{}
	}
	return s
}

func noteSurface(ctx context.Context, p *project.Project, req sense.Request) error {
	if readSurface(p.Repo).Base == req.Head {
		return nil
	}
	referee, err := p.Sensor.Referee(ctx, req)
	if err != nil {
		return err
	}
	files, err := p.Repo.List(ctx, req.Tree)
	if err != nil {
		return err
	}
	closed := lo.FilterMap(files, func(f world.File, _ int) (string, bool) { return f.Path, referee.Boundary(f.Path) != "" })
	tests := lo.Filter(closed, func(name string, _ int) bool { return referee.TakesGoTests(name) && !files.Find(name).IsLink() })
	return maybe.WriteFile(surfaceFile(p.Repo), lo.Must(json.Marshal(surface{req.Head, closed, tests})), 0o600)
}
