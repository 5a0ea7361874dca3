package reported

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense/internal/formats"
	"github.com/recurve-go/recurve/sense/internal/outline"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// Name is that of the project among the runners. No `test` check can start with it.
const Name = "(reports)"

// A Project is the part of a tree that only reports speak for. It has no test of its own to run, and no mutant.
type Project struct {
	runner.Bare

	bench    *lab.Bench
	commands []string // those that write coverage
	taken    func(name string) bool
	sources  map[string]*source
	points   []point
}

type source struct {
	*outline.File
	blob string
}

// Open returns nil if no claim has a report. taken says which files are another runner's. previous, which may be nil, only saves time.
func Open(bench *lab.Bench, all []claims.Claim, taken func(name string) bool, previous *Project) *Project {
	if !lo.SomeBy(all, func(c claims.Claim) bool { return len(c.Reports()) > 0 }) {
		return nil
	}
	commands := lo.FilterMap(all, func(c claims.Claim, _ int) (string, bool) { return c.Run, len(c.CoverageReport) > 0 })
	return &Project{bench: bench, commands: commands, taken: taken, sources: lo.FromPtr(previous).sources}
}

// Chart finds the points, given all that the checks have reported so far. It returns the ids of those that each reading ran.
// Every source file is charted, so that none can hide by being in no report.
func (p *Project) Chart(ctx context.Context, readings []*Reading) ([][]string, error) {
	ran := make([][]string, len(readings))
	if len(p.commands) == 0 {
		return ran, nil
	}
	listed := lo.Assign(lo.Map(readings, func(r *Reading, _ int) map[string]Source { return r.Ran })...)
	extensions := lo.MapKeys(listed, func(_ Source, name string) string { return path.Ext(name) })
	delete(extensions, "")
	files := lo.Filter(p.bench.Files, func(f world.File, _ int) bool {
		return (outline.IsSource(f.Path) || lo.HasKey(listed, f.Path) || lo.HasKey(extensions, path.Ext(f.Path))) && !f.IsLink() && p.isProduct(f.Path)
	})
	if err := p.read(ctx, files); err != nil {
		return nil, err
	}
	p.points = nil
	for _, name := range slices.Sorted(maps.Keys(p.sources)) {
		p.points = append(p.points, pointsOf(name, p.sources[name].File, lo.Map(readings, func(r *Reading, _ int) formats.File { return r.Ran[name].File }))...)
	}
	for i := range readings {
		ran[i] = lo.FilterMap(p.points, func(point point, _ int) (string, bool) { return point.ID, point.ranIn[i] })
	}
	return ran, nil
}

// isProduct leaves out only what another runner traces, and what no agent may write.
func (p *Project) isProduct(name string) bool {
	return !strings.HasSuffix(name, ".go") && !p.taken(name) && !claims.InContract(name) && p.Role(name) == runner.Other && !fixture.IsTestData(name) && !vendored().MatchString(name)
}

func (p *Project) read(ctx context.Context, files world.Files) error {
	known, fresh := lo.FilterReject(files, func(f world.File, _ int) bool { return lo.FromPtr(p.sources[f.Path]).blob == f.ID })
	texts, err := p.bench.Repo.Read(ctx, fresh...)
	if err != nil {
		return err
	}
	p.sources = lo.SliceToMap(known, func(f world.File) (string, *source) { return f.Path, p.sources[f.Path] })
	for _, f := range fresh {
		p.sources[f.Path] = &source{outline.Read(f.Path, string(texts[f.Path])), f.ID}
	}
	return nil
}

// Functions implements [runner.Code].
func (p *Project) Functions() []frontier.Function {
	return lo.Map(p.points, func(point point, _ int) frontier.Function { return point.Function })
}

// Unmeasurable implements [runner.Code].
func (p *Project) Unmeasurable(i int32) string {
	if p.points[i].blind {
		return "its body is on the line of its header, which runs when it is only defined"
	}
	return lo.Ternary(p.points[i].seen, "", "no coverage report has it")
}

// Risks implements [runner.Code].
func (p *Project) Risks() []frontier.Risk {
	return lo.Map(p.points, func(point point, _ int) frontier.Risk { return point.risk })
}

// Charts reports whether the file's points are this project's.
func (p *Project) Charts(name string) bool { return len(p.commands) > 0 && p.sources[name] != nil }
