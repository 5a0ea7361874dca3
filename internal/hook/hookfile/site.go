package hookfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/system"
)

// A Site is the places of one checkout that hooks go into.
type Site struct {
	Root  string
	Hooks string // the folder that git takes hooks from
	Notes string // a folder of recurve's own
}

// A Change is what became of one file: "created", "updated", "removed", "restored" or "unchanged".
type Change struct {
	File string `json:"file"`
	Did  string `json:"did"`
}

// An edit is a file's next content. Edits are all worked out before the first is made, so a bad file stops them all.
type edit struct {
	name     string
	old, now *string // nil for no file
	mode     fs.FileMode
	does     string // if it is not what the contents suggest
	// What has to happen around the write.
	before, after func() error
}

// A Plan is edits that have not been made yet.
type Plan struct {
	Site
	Install bool // or else uninstall

	edits []edit
}

// A note lets a file that nobody has touched since the install go back to its exact bytes, or away.
type note struct{ Old, Installed []byte }

func (p *Plan) noteFile(name string) string { return filepath.Join(p.Notes, system.FolderName(name)) }

func read(name string) (*string, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return new(string(data)), err
}

// text plans the edit of one file. What is blank holds nothing of the user's.
func (p *Plan) text(name string, mode fs.FileMode, add, remove func(string) (string, error), blank ...string) error {
	old, err := read(name)
	if err != nil || old == nil && !p.Install {
		return err
	}
	now, err := lo.Ternary(p.Install, add, remove)(lo.FromPtr(old))
	if err != nil {
		return fmt.Errorf("%s: %w; correct that, and try again", name, err)
	}
	e := edit{name: name, old: old, now: &now, mode: mode}
	var kept note
	saved, _ := os.ReadFile(p.noteFile(name))
	untouched := json.Unmarshal(saved, &kept) == nil && string(kept.Installed) == lo.FromPtr(old)
	switch without, _ := remove(lo.FromPtr(old)); {
	case p.Install && (untouched || without == lo.FromPtr(old)):
		if !untouched {
			kept.Old = lo.Ternary(old == nil, nil, []byte(without))
		}
		e.after = func() error {
			return write(p.noteFile(name), string(lo.Must(json.Marshal(note{kept.Old, []byte(now)}))), 0o600)
		}
	case p.Install:
	case untouched:
		e.now, e.after = lo.Ternary(kept.Old == nil, nil, new(string(kept.Old))), func() error { return os.Remove(p.noteFile(name)) }
	case now != *old && lo.Contains(append(blank, ""), strings.Join(strings.Fields(now), "")):
		e.now = nil
	}
	p.edits = append(p.edits, e)
	return nil
}

func sure(change func(string) string) func(string) (string, error) {
	return func(s string) (string, error) { return change(s), nil }
}

// Agents plans the hooks of these agents. AGENTS.md has its section for as long as any agent has hooks.
func (p *Plan) Agents(agents []protocol.Agent) (err error) {
	if len(agents) == 0 {
		return nil
	}
	others := false
	for _, a := range protocol.Agents {
		name := filepath.Join(p.Root, a.Settings)
		if lo.ContainsBy(agents, func(chosen protocol.Agent) bool { return chosen.Name == a.Name }) {
			err = errors.Join(err, p.text(name, 0o644, func(s string) (string, error) { return addHooks(s, a.Entries()) }, removeHooks, "{}"))
		} else if settings, _ := read(name); strings.Contains(lo.FromPtr(settings), protocol.Command) {
			others = true
		}
	}
	if others && !p.Install {
		return err
	}
	return errors.Join(err, p.text(filepath.Join(p.Root, "AGENTS.md"), 0o644, sure(addGuidance), sure(removeGuidance)))
}

// Apply makes the edits.
func (p *Plan) Apply() ([]Change, error) {
	changes := []Change{}
	for _, e := range p.edits {
		did, err := e.apply()
		if err != nil {
			return changes, err
		}
		changes = append(changes, Change{strings.TrimPrefix(e.name, p.Root+string(filepath.Separator)), did})
	}
	return changes, nil
}

func (e edit) apply() (did string, err error) {
	if e.before != nil {
		if err := e.before(); err != nil {
			return "", err
		}
	}
	target := behind(e.name)
	switch {
	case e.now == nil:
		did, err = lo.CoalesceOrEmpty(e.does, "removed"), os.Remove(target)
		if strings.HasPrefix(filepath.Base(filepath.Dir(e.name)), ".") && e.mode&0o100 == 0 {
			_ = os.Remove(filepath.Dir(e.name)) // an agent's folder, if it is now empty
		}
	case e.old != nil && *e.old == *e.now:
		did = "unchanged"
	default:
		did, err = lo.Ternary(e.old == nil, "created", "updated"), write(target, *e.now, e.mode)
	}
	if err == nil && e.after != nil {
		err = e.after()
	}
	return did, err
}

// behind finds the file that a link leads to, even if that is not there yet, so that the link stays a link.
func behind(name string) string {
	const mostLinks = 40
	for range mostLinks {
		to, err := os.Readlink(name)
		if err != nil {
			break
		}
		dir, _ := filepath.EvalSymlinks(filepath.Dir(name))
		name = lo.Ternary(filepath.IsAbs(to), to, filepath.Join(dir, to))
	}
	return name
}

func write(name, content string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(name, []byte(content), mode) // an existing file keeps its mode
}
