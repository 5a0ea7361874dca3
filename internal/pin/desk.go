package pin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/world"
)

// A Desk is what recurve remembers of the work that agents do in one checkout of the user's.
type Desk struct {
	Version int               `json:"version"`
	Pin     *Pin              `json:"pin,omitempty"`   // set while an item is held, or a branch has work that was never done
	Items   map[string]string `json:"items,omitempty"` // by lane
	Taken   int               `json:"taken"`           // how many items were ever handed out
	Lane    string            `json:"lane,omitempty"`  // of the last one
	Turns   map[string]Turn   `json:"turns,omitempty"` // by the agent's session

	Approved Mark   `json:"approved,omitzero"` // the last approval here
	Digest   string `json:"digest,omitempty"`  // of its contract
}

const deskVersion = 1

// DeskFile is where the desk of a checkout is kept.
func DeskFile(repo *world.Repo) string { return filepath.Join(repo.GitDir, "recurve", "desk.json") }

// ReadDesk returns an empty desk if none is kept.
func ReadDesk(repo *world.Repo) (Desk, error) {
	d := Desk{Version: deskVersion, Items: map[string]string{}, Turns: map[string]Turn{}}
	data, err := os.ReadFile(DeskFile(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if errors.Join(err, json.Unmarshal(data, &d)) != nil || d.Version != deskVersion {
		return d, fmt.Errorf("cannot read the pinned base in %s; upgrade recurve, or delete that file", DeskFile(repo))
	}
	return d, nil
}

// ChangeDesk reads, changes and writes the desk under a lock.
func ChangeDesk(repo *world.Repo, change func(*Desk)) error {
	name := DeskFile(repo)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	lock := flock.New(name + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	d, err := ReadDesk(repo)
	if err != nil {
		return err
	}
	change(&d)
	return maybe.WriteFile(name, lo.Must(json.Marshal(d)), 0o644)
}

// Held returns the pin if HEAD is under it.
func (d Desk) Held(ctx context.Context, repo *world.Repo) (*Pin, error) {
	holds, err := d.Pin.Holds(ctx, repo)
	return lo.Ternary(holds, d.Pin, nil), err
}

// Hold returns the pin for work that starts or goes on at HEAD.
func (d Desk) Hold(ctx context.Context, repo *world.Repo) (Pin, error) {
	if held, err := d.Held(ctx, repo); held != nil || err != nil {
		return lo.FromPtr(held), err
	}
	here, err := Here(ctx, repo)
	if d.Pin == nil {
		return Pin{Place: here}, err
	}
	return d.Pin.With(Mark{Place: here}), err
}

// BaseOf is where the work started: HEAD, if nothing is pinned. switched means that a switch has led HEAD off its branch.
func BaseOf(ctx context.Context, repo *world.Repo, pinned *Pin) (base world.Commit, switched bool, err error) {
	if pinned == nil {
		return repo.Head, false, nil
	}
	trail, err := pinned.Follow(ctx, repo)
	if err != nil {
		return "", false, err
	}
	base, err = trail.Base(ctx)
	return base, trail.Away(), err
}

// FilesAt also names those that are missing, so that to put them in a tree removes them.
func FilesAt(files world.Files, names []string) []world.File {
	return lo.Map(names, func(name string, _ int) world.File {
		file := files.Find(name)
		file.Path = name
		return file
	})
}

// A Turn is what an agent in the user's checkout does between the user's prompt and its own stop.
type Turn struct {
	Pin     Pin                 `json:"pin"`
	Start   world.Tree          `json:"start"` // what this holds is not the turn's doing
	Taken   int                 `json:"taken"` // the desk's count at the start
	History []controller.Vector `json:"history,omitempty"`
	Clean   bool                `json:"clean"` // it ended within the boundary, so the next turn may start from HEAD
	At      time.Time           `json:"at"`
}

// Keep stores a session's turn, and forgets those of old sessions.
func (d *Desk) Keep(session string, t Turn) {
	const forgotten = 30 * 24 * time.Hour
	maps.DeleteFunc(d.Turns, func(_ string, old Turn) bool { return time.Since(old.At) > forgotten })
	t.At = time.Now()
	d.Turns[session] = t
}

// TurnOf finds a session's turn and its base. Where no prompt was seen, all since the base is the turn's doing.
func TurnOf(ctx context.Context, repo *world.Repo, d Desk, session string) (t Turn, base world.Commit, err error) {
	t, known := d.Turns[session]
	if !known {
		t.Taken = d.Taken - len(d.Items)
		if t.Pin, err = d.Hold(ctx, repo); err != nil {
			return t, "", err
		}
	}
	base, _, err = BaseOf(ctx, repo, &t.Pin)
	return t, base, err
}
