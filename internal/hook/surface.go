package hook

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A surface says which files of a base belong to the referee. An edit to any other needs no sensor.
type surface struct {
	Base  world.Commit
	Fence sense.Fence
	Tests []string // those of them that take new Go tests, which takes no sensor to tell either
}

// leaves reports whether new files surely pass.
func (s surface) leaves(ctx context.Context, repo *world.Repo, fresh map[string][]byte) bool {
	if len(fresh) == 0 {
		return true
	}
	base, err := repo.List(ctx, world.Tree(s.Base))
	return err == nil && lo.EveryBy(lo.Keys(fresh), func(name string) bool {
		return s.Fence.Leaves(base, name) && (!strings.HasSuffix(name, "_test.go") || sense.BeyondAnOffer(name, nil, fresh[name]) == "")
	})
}

// judge is not sure of what takes a sensor. As there, an edit passes if it would on the base, or on the tree that the turn found.
func (s surface) judge(ctx context.Context, o project.Options, repo *world.Repo, found world.Tree, writes map[string][]byte) (_ []world.Crossing, sure bool) {
	closed := lo.Filter(lo.Keys(writes), func(name string, _ int) bool { return s.Fence.Boundary(name) != "" })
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

func surfaceFile(repo *world.Repo) string { return filepath.Join(repo.Cache, "fence.json") }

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
	tests := lo.FilterMap(files, func(f world.File, _ int) (string, bool) { return f.Path, referee.TakesGoTests(f.Path) && !f.IsLink() })
	return maybe.WriteFile(surfaceFile(p.Repo), lo.Must(json.Marshal(surface{req.Head, referee.Fence(), tests})), 0o600)
}
