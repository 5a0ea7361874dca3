package project

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/world"
)

// The last frontier and the last exploration of a work tree are kept for views that run nothing. No verdict rests on them.
const (
	LastFrontier = "frontier"
	LastExplore  = "explore"
)

// A finding is what a command found in a snapshot of the work tree.
type finding[T any] struct {
	Tree  world.Tree
	Time  time.Time
	Found T
}

func (p *Project) findings() cache.Dir { return cache.Dir(filepath.Join(p.Repo.Cache, "findings")) }

func remember[T any](p *Project, key string, found T) {
	p.findings().Put(key, finding[T]{p.Tree, time.Now(), found})
}

// Recall returns what was last remembered under a key.
func Recall[T any](p *Project, key string) (f finding[T], ok bool) {
	ok = p.findings().Get(key, &f)
	return f, ok
}

// A TopPoints is the size of a frontier, and its riskiest points.
type TopPoints struct {
	Size   int
	Points []evidence.Point
}

// Pulse returns a function whose value changes with the log, the run's lock, HEAD and the last findings.
// It starts no process, and works after Close.
func (p *Project) Pulse() func() string {
	repo := p.Repo
	files := []string{
		evidence.Open(repo.CommonDir).Path(), filepath.Join(repo.GitDir, "logs", "HEAD"),
		p.findings().Path(LastFrontier), p.findings().Path(LastExplore),
	}
	return func() string {
		h := cache.NewHasher(fmt.Sprint(clone.Running(repo)))
		for _, name := range files {
			if info, err := os.Stat(name); err == nil {
				h.Add(name, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
			}
		}
		return h.Key()
	}
}
