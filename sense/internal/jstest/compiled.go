package jstest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A store is a runner's cache of compiled files. Only a job that runs no test writes it, and only traced runs read it.
type store struct {
	Folder   string   // empty if that job failed
	Settings string   // all that the compiler takes orders from
	Tree     string   // set where a file's result depends on other files, as under a type checker
	Blobs    []string // what was compiled
	Last     string   // the tree that was last measured
}

// readsOthers is what the compile job prints before it reads a second file for one result.
const readsOthers = "recurve: the compiler reads other files"

// Prepare fills the store, unless that is unlikely to pay: one that is tied to a tree waits until a tree is measured twice.
func (h *harness) Prepare(ctx context.Context, home string) error {
	if h.tool.Compile == "" || !h.bench.Runner.Isolates() || h.bench.Unsealed {
		return nil
	}
	const mostNew = 0.2
	slot, tree := cache.Key("compiled", h.folder(), home), h.bench.Content()
	settings := cache.Key(h.id, h.bench.Setting, lab.Key(h.bench.Seen(), h.isOrder))
	names := lo.Filter(lo.Union(h.testFiles(), h.having(runner.Support, runner.Source)), func(name string, _ int) bool {
		return javascript.IsSource(name) && slices.Contains(above(name), home)
	})
	blobs := lo.Map(names, func(name string, _ int) string { return h.files.Find(name).ID })
	var s store
	stale := !h.bench.Cache.Get(slot, &s) || s.Settings != settings
	if s.Tree != "" {
		stale = stale || s.Tree != tree && s.Last == tree
	} else if s.Folder != "" {
		stale = stale || float64(len(lo.Without(blobs, s.Blobs...))) > max(mostNew*float64(len(blobs)), 20)
	}
	if stale {
		parent := filepath.Join(h.bench.Scratch("compiled"), cache.Key(home))
		s = store{Folder: filepath.Join(parent, cache.Key(tree)), Settings: settings, Blobs: blobs}
		if err := errors.Join(system.RemoveAll(parent), os.MkdirAll(s.Folder, 0o700)); err != nil {
			return err
		}
		h.bench.Progress("compiling", 0, 0)
		orders := lo.FilterMap(h.files, func(f world.File, _ int) (string, bool) { return f.Path, h.isOrder(f.Path) })
		p := h.plan(engine.Invocation{Home: home, Trace: true})
		p.Compile = &compilation{filepath.Join(h.folder(), h.tool.Name, h.tool.Compile), names, orders}
		j := h.job(p, s.Folder)
		j.Dir, j.Write, j.Limit = home, []string{s.Folder}, 2*time.Minute
		result, err := h.bench.Run(ctx, j)
		if err != nil {
			return err
		}
		if !result.OK() { // the tests will show why
			s.Folder = ""
		} else if strings.Contains(result.Output, readsOthers) || len(result.Output) >= job.MaxOutput {
			s.Tree = tree
		}
	}
	s.Last = tree
	h.bench.Cache.Put(slot, s)
	if _, err := os.Stat(s.Folder); err == nil && (s.Tree == "" || s.Tree == tree) {
		h.stores.Store(home, s.Folder)
	}
	return nil
}

// A compilation is the part of a plan that asks for files to be compiled, and no test run.
type compilation struct {
	Script string   `json:"script"`
	Files  []string `json:"files"`
	Orders []string `json:"orders"`
}

func (h *harness) isOrder(name string) bool {
	return isSettings(name) || h.Role(name) == runner.Harness
}
