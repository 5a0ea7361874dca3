package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/world"
)

// A desk is what recurve remembers of the work that agents do in one checkout of the user's.
type desk struct {
	Version int               `json:"version"`
	Pin     *pin.Pin          `json:"pin,omitempty"`   // set while an item is held
	Items   map[string]string `json:"items,omitempty"` // by lane
	Taken   int               `json:"taken"`           // how many items were ever handed out
	Lane    string            `json:"lane,omitempty"`  // of the last one
	Turns   map[string]turn   `json:"turns,omitempty"` // by the agent's session
}

const deskVersion = 1

func deskFile(repo *world.Repo) string { return filepath.Join(repo.GitDir, "recurve", "desk.json") }

func readDesk(repo *world.Repo) (desk, error) {
	d := desk{Version: deskVersion, Items: map[string]string{}, Turns: map[string]turn{}}
	data, err := os.ReadFile(deskFile(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if errors.Join(err, json.Unmarshal(data, &d)) != nil || d.Version != deskVersion {
		return d, fmt.Errorf("cannot read the pinned base in %s; upgrade recurve, or delete that file", deskFile(repo))
	}
	return d, nil
}

func changeDesk(repo *world.Repo, change func(*desk)) error {
	name := deskFile(repo)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	lock := flock.New(name + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	d, err := readDesk(repo)
	if err != nil {
		return err
	}
	change(&d)
	return renameio.WriteFile(name, lo.Must(json.Marshal(d)), 0o644)
}

func pinHead(ctx context.Context, repo *world.Repo) (pin.Pin, error) {
	moves, err := repo.Moves(ctx)
	return pin.At(repo.Head, moves), err
}

// baseOf is where the work started: HEAD, if nothing is pinned.
func baseOf(ctx context.Context, repo *world.Repo, pinned *pin.Pin) (world.Commit, error) {
	if pinned == nil {
		return repo.Head, nil
	}
	moves, err := repo.Moves(ctx)
	if err != nil {
		return "", err
	}
	return repo.Join(ctx, pinned.Follow(moves, commitHistory{ctx, repo})...)
}

type commitHistory struct {
	ctx  context.Context
	repo *world.Repo
}

func (h commitHistory) Descends(tip, commit world.Commit) bool {
	return h.repo.Descends(h.ctx, tip, commit)
}

func (h commitHistory) Has(commit world.Commit, files []world.File) bool {
	all, err := h.repo.List(h.ctx, world.Tree(commit))
	return err == nil && lo.EveryBy(files, func(f world.File) bool { return all.Find(f.Path).ID == f.ID })
}

// repin makes what the owner has just approved the base of any work that goes on.
func (p *Project) repin(ctx context.Context, uncommitted []string) error {
	if _, err := os.Stat(deskFile(p.Repo)); err != nil {
		return nil
	}
	files, err := p.Repo.List(ctx, p.tree)
	if err != nil {
		return err
	}
	here, err := pinHead(ctx, p.Repo)
	if err != nil {
		return err
	}
	here.Approved = lo.FilterMap(uncommitted, func(name string, _ int) (world.File, bool) {
		return world.File{Path: name, ID: files.Find(name).ID}, !claims.IsRecorded(name)
	})
	return changeDesk(p.Repo, func(d *desk) {
		if d.Pin != nil {
			d.Pin = &here
		}
		for session, t := range d.Turns {
			t.Pin = here
			d.Turns[session] = t
		}
	})
}

// release gives back the item of a lane or, for no lane, every item. The pin goes with the last one.
func (p *Project) release(lane string) error {
	return changeDesk(p.Repo, func(d *desk) {
		if delete(d.Items, lane); lane == "" || len(d.Items) == 0 {
			d.Pin, d.Items = nil, nil
		}
	})
}
