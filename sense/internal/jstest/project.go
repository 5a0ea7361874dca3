package jstest

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A project is the JavaScript of one tree, as one tool sees it.
type project struct {
	tool     Tool
	files    world.Files
	links    world.Links
	digests  map[string]*digest
	packages map[string]*manifest // by folder
	roles    map[string]runner.Role
}

// A digest is what is kept of a file between measurements.
type digest struct {
	Blob     string
	Imports  []string
	Settings []javascript.Leaf
	Tests    []declared
	Focused  bool
	Probes   []probe
}

type declared struct {
	Name    string `json:"name"`
	Pattern string `json:"pattern"`
}

type probe struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
}

// readerVersion changes whenever a file would be read differently.
const readerVersion = "2"

// open parses only the files that have changed since it last ran in the repository.
func open(ctx context.Context, tool Tool, repo *world.Repo, files world.Files) (*project, error) {
	links, err := repo.Links(ctx, files)
	if err != nil {
		return nil, err
	}
	p := &project{tool: tool, files: files, links: links, digests: map[string]*digest{}, packages: map[string]*manifest{}}
	kept, slot := cache.Dir(filepath.Join(repo.Cache, "results")), cache.Key("javascript", readerVersion)
	var known map[string]*digest
	if !kept.Get(slot, &known) {
		known = nil
	}
	var changed []world.File
	for _, f := range files {
		if f.IsLink() && isSettings(f.Path) {
			if target := files.Find(links.Resolve(f.Path)); target.Exists() {
				f.Mode, f.ID = target.Mode, target.ID
			}
		}
		switch d := known[f.Path]; {
		case !javascript.IsSource(f.Path) && !isSettings(f.Path) || f.IsLink() || isInstalled(f.Path) || claims.InContract(f.Path):
		case d != nil && d.Blob == f.ID:
			p.digests[f.Path] = d
		default:
			changed = append(changed, f)
		}
	}
	for _, batch := range lo.Chunk(changed, 256) {
		contents, err := repo.Read(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for i, d := range parallel.Map(batch, func(f world.File, _ int) *digest { return newDigest(f, contents[f.Path]) }) {
			p.digests[batch[i].Path] = d
		}
	}
	if len(changed) > 0 {
		kept.Put(slot, p.digests)
	}
	for name, d := range p.digests {
		if isManifest(name) {
			p.packages[path.Dir(name)] = &manifest{leaves: d.Settings}
		}
	}
	p.findRoles()
	return p, nil
}

func newDigest(f world.File, content []byte) *digest {
	d := &digest{Blob: f.ID}
	if isSettings(f.Path) {
		d.Settings, _ = javascript.Leaves(f.Path, content) // the runner reports what does not parse
		return d
	}
	s, err := javascript.Read(f.Path, content)
	if err != nil {
		return d
	}
	// A script can name any file as the runner's settings.
	d.Settings = lo.Filter(s.Leaves(), func(l javascript.Leaf, _ int) bool { return lo.Some(l.Keys, setupKeys) })
	d.Imports, d.Focused = lo.UniqMap(s.Imports(), func(i javascript.Import, _ int) string { return i.From }), s.Focused()
	d.Tests = lo.UniqMap(s.Tests(), func(t javascript.Test, _ int) declared { return declared{t.Name, t.Pattern} })
	// Of two patterns that match a name, the longer says more.
	slices.SortStableFunc(d.Tests, func(a, b declared) int { return len(b.Pattern) - len(a.Pattern) })
	edits := lo.FlatMap(s.Functions(), func(fn javascript.Function, i int) []frontier.Edit {
		return fn.Probe(f.Path, fmt.Sprintf(`"%s.%d"`, mark(f.Path), i))
	})
	slices.SortStableFunc(edits, func(a, b frontier.Edit) int { return a.Start - b.Start })
	line, from := 0, 0
	for _, edit := range edits {
		line, from = line+bytes.Count(content[from:edit.Start], []byte("\n")), edit.Start
		d.Probes = append(d.Probes, probe{line, edit.Start - bytes.LastIndexByte(content[:edit.Start], '\n') - 1, edit.Text})
	}
	return d
}

// mark stands for a file in its probes. No edit to another file changes it, so what was compiled stays good.
func mark(name string) string { return cache.Key(name)[:12] }

func isInstalled(name string) bool { return strings.Contains("/"+name+"/", "/node_modules/") }

// above lists the folders that hold a path, the innermost first. A folder holds itself.
func above(name string) []string {
	dirs := []string{name}
	for name != "." && name != "/" {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}

// Home is the nearest package that starts the runner from a script or, failing that, the outermost that has it.
func (p *project) Home(name string) string {
	dirs := above(name)
	if dir, ok := lo.Find(dirs, func(dir string) bool { return p.packages[dir].script(p.tool) != nil }); ok {
		return dir
	}
	dir, _, _ := lo.FindLastIndexOf(dirs, func(dir string) bool { return p.packages[dir].uses(p.tool) })
	return lo.CoalesceOrEmpty(dir, ".")
}
