package pytest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// reading is what the reader must know of the projects' configuration.
func (l *layout) reading() map[string]any {
	option := func(name, usual string) []string {
		all := lo.FlatMap(lo.Values(l.homes), func(s *settings, _ int) []string { return s.words(name) })
		return slices.Compact(slices.Sorted(slices.Values(lo.CoalesceSliceOrEmpty(all, []string{usual}))))
	}
	return map[string]any{
		"classes": option("python_classes", "Test"), "functions": option("python_functions", "test"),
		"plugin": lo.SomeBy(lo.Values(l.homes), func(s *settings) bool { return s.plugin }),
	}
}

func (l *layout) reader(programs, path string, files map[string][]byte, detail bool) job.Job {
	request := l.reading()
	request["tests"] = lo.Map(l.having(runner.TestFile), func(name string, _ int) string { return strings.TrimSuffix(filepath.Base(name), ".py") })
	request["tools"] = l.tools(lo.Keys(files))
	request["detail"], request["files"] = detail, lo.MapToSlice(files, func(name string, content []byte) map[string]any {
		return map[string]any{"path": name, "content": content, "top": l.topLevel(name), "tooling": l.isTooling(name)}
	})
	j := python(programs, path, "recurve_reader", request, "-I", "-S")
	j.Limit = 10 * time.Minute
	return j
}

// tools names the scripts for building and documenting, among the tree's files and these, as an import from the folder above would.
func (l *layout) tools(more []string) []string {
	all := append(lo.Map(l.files, func(f world.File, _ int) string { return f.Path }), more...)
	return lo.Map(lo.Filter(all, func(name string, _ int) bool { return l.Parses(name) && l.isTooling(name) }), func(name string, _ int) string {
		return filepath.Base(filepath.Dir(name)) + "." + strings.TrimSuffix(filepath.Base(name), ".py")
	})
}

func sourcesOf(result job.Result, failure error) (sources map[string]*engine.Source, err error) {
	switch {
	case failure != nil:
		return nil, failure
	case result.Unstartable():
		return nil, errors.New("a claim names pytest, but there is no python3 on PATH, nor a virtual environment under `carry`; install Python 3.9 or later")
	case !result.OK():
		return nil, fmt.Errorf("python3 cannot read the source (%s); it must be Python 3.9 or later:\n%s", result.Ending(), text.Shorten(result.Output, 2000))
	}
	return sources, json.Unmarshal(result.Files["sources.json"], &sources)
}

// Skim reads files with the python3 on PATH. It needs no sandbox, since the reader runs nothing of the project's.
func (kit) Skim(ctx context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	dir, err := os.MkdirTemp("", "recurve-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	l, programs := &layout{}, filepath.Join(dir, "py")
	if err := install(programs); err != nil {
		return nil, err
	}
	j := l.reader(programs, os.Getenv("PATH"), files, true)
	j.Tree.Dir, j.Env = dir, append(j.Env, "HOME="+os.Getenv("HOME"))
	sources, err := sourcesOf(job.Plain{}.Run(ctx, j))
	return lo.MapValues(sources, func(s *engine.Source, name string) *fidelity.Facts { return s.FactsAs(l.Role(name)) }), err
}

// IsSource reports whether Skim reads a file.
func (kit) IsSource(name string) bool { return (&layout{}).Parses(name) }
