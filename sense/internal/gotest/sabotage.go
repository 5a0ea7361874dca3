package gotest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/world/job"
)

// A Sabotage is the mutants of some points, all compiled into the same binaries.
type Sabotage struct {
	Mutants []*golang.Mutant

	project  *Project
	files    map[string]*golang.Saboteur
	woven    overlay
	flag     string // applies woven
	binaries map[*Package]*binary
}

// Sabotage finds the mutants of the points with these indexes.
func (p *Project) Sabotage(ctx context.Context, points []int32) (*Sabotage, error) {
	s := &Sabotage{project: p, files: map[string]*golang.Saboteur{}, woven: overlay{}}
	wanted := lo.Keyify(points)
	names := lo.Uniq(lo.FilterMap(points, func(i int32, _ int) (string, bool) {
		file := p.Surface.Functions[i].File
		return file.Path, !file.Opaque && p.Unmeasurable(file) == ""
	}))
	sources, err := p.read(ctx, names...)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		saboteur, err := golang.NewSaboteur(p.Surface, name, sources[name], func(i int32) bool { return lo.HasKey(wanted, i) })
		if err != nil {
			return nil, err
		}
		s.files[name], s.Mutants = saboteur, append(s.Mutants, saboteur.Mutants...)
	}
	return s, nil
}

// Compile weaves in the mutants that have no status yet, marks those that do
// not compile as invalid, and builds the tests of the packages in dirs.
func (s *Sabotage) Compile(ctx context.Context, dirs []string) error {
	p := s.project
	for i, m := range s.Mutants {
		m.Number = lo.Ternary(m.Status == "", i+1, 0)
	}
	for changed := lo.Keys(s.files); len(changed) > 0; {
		p.bench.Progress("compiling mutants", 0, 0)
		if err := s.weave(changed); err != nil {
			return err
		}
		var err error
		if changed, err = s.dropInvalid(ctx); err != nil {
			return err
		}
	}
	var err error
	s.binaries, err = p.build(ctx, flavour{name: "woven", overlay: s.woven, secret: p.keptSecret(), flags: func(m *Module, _ []*Package) []string {
		return []string{"-vet=off", p.allErrors(m)}
	}}, lo.Map(dirs, func(dir string, _ int) *Package { return p.Packages[dir] }))
	return err
}

// switchFile sorts first, so that the switch is set before any other variable of its package.
const switchFile = "0_recurve.go"

func (p *Project) allErrors(m *Module) string {
	return "-gcflags=" + m.wholeTree() + "=-e " + p.quickly(lo.Values(p.Packages))
}

func (s *Sabotage) weave(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(s.files[name].Mutants, func(m *golang.Mutant) bool { return m.Number > 0 }) {
			delete(s.woven, name)
			continue
		}
		if s.woven[name], err = s.files[name].Weave(); err != nil {
			return fmt.Errorf("cannot weave the mutants of %s: %w", name, err)
		}
		s.woven[path.Join(path.Dir(name), switchFile)] = golang.Switch(s.project.Source[name].Package)
	}
	s.flag, err = s.woven.write(s.project.bench.Scratch("woven"), s.project.bench.Root())
	return err
}

// dropInvalid compiles the woven packages, and returns the files that lost a mutant.
func (s *Sabotage) dropInvalid(ctx context.Context) (changed []string, err error) {
	p := s.project
	packages := lo.Uniq(lo.Map(slices.Sorted(maps.Keys(s.woven)), func(name string, _ int) *Package { return p.Packages[path.Dir(name)] }))
	for dir, packages := range lo.GroupBy(packages, func(pkg *Package) string { return pkg.Module }) {
		m := p.moduleOf(dir)
		args := []string{"list", "-export", "-f={{0}}", "-buildvcs=false", s.flag, p.allErrors(m)} // compiles, and links nothing
		args = append(args, lo.Map(packages, func(pkg *Package, _ int) string { return pkg.ImportPath })...)
		_, output, err := p.compile(ctx, m, job.Job{Read: []string{p.bench.Scratch("woven")}}, args...)
		if err != nil {
			return nil, err
		}
		_, diagnostics := p.diagnose(m, string(output))
		for name, found := range lo.GroupBy(diagnostics, func(d diagnostic) string { return d.file }) {
			blamed := golang.Blame(s.woven[name], lo.Map(found, func(d diagnostic, _ int) golang.Position { return d.at }))
			for _, number := range blamed {
				s.Mutants[number-1].Number, s.Mutants[number-1].Status = 0, frontier.Invalid
			}
			if len(blamed) > 0 {
				changed = append(changed, name)
			}
		}
	}
	return changed, nil
}

func switchOn(number int) string { return golang.MutantVariable + "=" + strconv.Itoa(number) }

// Try runs some tests of a package against one mutant, up to the first that
// fails. Number 0 is the control. It returns that test, or none if all passed.
func (s *Sabotage) Try(ctx context.Context, number int, dir string, tests Selection) (string, Outcome, error) {
	p, names := s.project, tests.names()
	b := s.binaries[p.Packages[dir]]
	if b.Error != "" {
		return names[0], Outcome{Verdict: Unbuilt, Output: b.Error}, nil
	}
	env := []string{switchOn(number)}
	if !p.SelfContained(dir) {
		env = append(env, golang.ChildVariable+"="+job.Out+"/"+switchOn(number))
	}
	done, err := p.run(ctx, b, tests, names, job.Job{Command: []string{"-test.failfast=true"}, Env: env, Travel: job.Strictly})
	if err != nil {
		return "", Outcome{}, err
	}
	// A failure explains the tests that never ran, and outranks a later crash.
	for _, verdict := range []Verdict{Failed, Crashed, TimedOut, Absent} {
		if name, ok := lo.Find(names, func(name string) bool { return done.outcomes[topLevel(name)].Verdict == verdict }); ok {
			return name, done.outcomes[topLevel(name)], nil
		}
	}
	return "", Outcome{Verdict: Passed}, nil
}

// Against returns the shell check j so that the programs it builds hold one mutant.
func (s *Sabotage) Against(number int, j job.Job) job.Job {
	j = s.project.building(j, strconv.Quote(s.flag))
	j.Read, j.Env = append(j.Read, s.project.bench.Scratch("woven")), append(j.Env, switchOn(number))
	return j
}
