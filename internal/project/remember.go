package project

import (
	"context"
	"path/filepath"
	"time"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// The last frontier and the last exploration of a work tree are kept for views that run nothing. No verdict rests on them.
const (
	lastFrontier = "frontier"
	lastExplore  = "explore"
)

// A finding is what a command found in a snapshot of the work tree.
type finding[T any] struct {
	Tree  world.Tree
	Time  time.Time
	Found T
}

func (p *Project) findings() cache.Dir { return cache.Dir(filepath.Join(p.Repo.Cache, "findings")) }

func remember[T any](p *Project, key string, found T) {
	p.findings().Put(key, finding[T]{p.tree, time.Now(), found})
}

func recall[T any](p *Project, key string) (f finding[T], ok bool) {
	ok = p.findings().Get(key, &f)
	return f, ok
}

// A topPoints is the size of a frontier, and its riskiest points.
type topPoints struct {
	Size   int
	Points []evidence.Point
}

// Points ranks the frontier of a measurement of the work tree or, with all, its whole surface.
func (p *Project) Points(ctx context.Context, m *sense.Measurement, all bool) ([]frontier.Point, error) {
	ranked, err := m.Points(ctx, all)
	if err == nil {
		remember(p, lastFrontier, topPoints{m.Vector.Uncovered, evidence.Top(ranked)})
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
