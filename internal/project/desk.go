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
	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/world"
)

// A desk is what recurve remembers of the work that agents do in one checkout of the user's.
type desk struct {
	Version int               `json:"version"`
	Pin     *pin.Pin          `json:"pin,omitempty"`   // set while an item is held, or a branch has work that was never done
	Items   map[string]string `json:"items,omitempty"` // by lane
	Taken   int               `json:"taken"`           // how many items were ever handed out
	Lane    string            `json:"lane,omitempty"`  // of the last one
	Turns   map[string]turn   `json:"turns,omitempty"` // by the agent's session

	Approved pin.Mark `json:"approved,omitzero"` // the last approval here
	Digest   string   `json:"digest,omitempty"`  // of its contract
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
	return maybe.WriteFile(name, lo.Must(json.Marshal(d)), 0o644)
}

// held returns the pin if HEAD is under it.
func (d desk) held(ctx context.Context, repo *world.Repo) (*pin.Pin, error) {
	holds, err := d.Pin.Holds(ctx, repo)
	return lo.Ternary(holds, d.Pin, nil), err
}

// hold returns the pin for work that starts or goes on at HEAD.
func (d desk) hold(ctx context.Context, repo *world.Repo) (pin.Pin, error) {
	if held, err := d.held(ctx, repo); held != nil || err != nil {
		return lo.FromPtr(held), err
	}
	here, err := pin.Here(ctx, repo)
	if d.Pin == nil {
		return pin.Pin{Place: here}, err
	}
	return d.Pin.With(pin.Mark{Place: here}), err
}

// baseOf is where the work started: HEAD, if nothing is pinned.
func baseOf(ctx context.Context, repo *world.Repo, pinned *pin.Pin) (world.Commit, error) {
	if pinned == nil {
		return repo.Head, nil
	}
	trail, err := pinned.Follow(ctx, repo)
	if err != nil {
		return "", err
	}
	return trail.Base(ctx)
}

// repin makes what the owner has just approved the base of any work that goes on. written is what the approval has added to the work tree.
func (p *Project) repin(ctx context.Context, proposal *Proposal, written claims.Files) error {
	tree, err := p.Repo.Write(ctx, p.tree, written)
	if err != nil {
		return err
	}
	files, err := p.Repo.List(ctx, tree)
	if err != nil {
		return err
	}
	here, err := pin.Here(ctx, p.Repo)
	if err != nil {
		return err
	}
	mark := pin.Mark{Place: here, Files: filesAt(files, proposal.Uncommitted)}
	return changeDesk(p.Repo, func(d *desk) {
		if d.Digest, d.Approved = proposal.Digest, mark; d.Pin != nil {
			d.Pin = new(d.Pin.With(lo.Ternary(len(d.Items) > 0, mark, pin.Mark{Place: here, Done: true})))
		}
		for session, t := range d.Turns {
			t.Pin = t.Pin.With(mark)
			d.Turns[session] = t
		}
	})
}

// filesAt also names those that are missing, so that to put them in a tree removes them.
func filesAt(files world.Files, names []string) []world.File {
	return lo.Map(names, func(name string, _ int) world.File {
		file := files.Find(name)
		file.Path = name
		return file
	})
}

// release gives back the item of a lane or, for no lane, every item. The pin goes with the last one, unless another
// branch holds work. A branch that was only switched to, and not changed, says nothing of the item.
func (p *Project) release(ctx context.Context, pinned pin.Pin, lane string, changed bool) error {
	trail, err := pinned.Follow(ctx, p.Repo)
	if err != nil || trail.Away() && !changed {
		return err
	}
	elsewhere, err := trail.Elsewhere(ctx)
	if err != nil {
		return err
	}
	here, err := pin.Here(ctx, p.Repo)
	if err != nil {
		return err
	}
	return changeDesk(p.Repo, func(d *desk) {
		if delete(d.Items, lane); lane == "" || len(d.Items) == 0 {
			d.Pin, d.Items = lo.Ternary(elsewhere, new(pinned.With(pin.Mark{Place: here, Done: true})), nil), nil
		}
	})
}
