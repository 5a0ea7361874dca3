package engine

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A Source is what a kit reads in one file. Lines count from 1, and a span includes its last.
type Source struct {
	Error     string // why it does not parse
	Generated bool
	Functions []Function // in order; one may lie inside another
	Tests     []Test
	Groups    []Test // the classes or suites that hold tests
	Facts     *fidelity.Facts

	Helper  bool     // it looks made for tests, as by importing their framework
	Imports []string // the bare names of the modules that it imports

	// Of a test file.
	Exposed      []string // the names that it uses, and that a module from which it imports everything could replace
	RunsExamples bool     // its tests run the examples in other files' comments

	Key string `json:"-"` // set by the engine
}

// A Function is a point.
type Function struct {
	Name       string
	Line       int
	Entry, End int    // a trace that holds one of these lines has run it
	Body       string // a hash that ignores comments and layout; deferrals store it, so it must never change
	Branches   int
	Exported   bool
	Calls      []string // the bare names of what it calls
	Mutations  []Mutation
}

// A Mutation is one way to sabotage a function. The likeliest to be noticed comes first.
type Mutation struct {
	frontier.Edit
	Line, Column     int
	From, To         int // a check that ran none of these lines cannot notice it
	Operator, Change string
}

// A Test is a test as its source shows it.
type Test struct {
	Name       string
	Line       int
	First, End int    // the lines that go when it is dropped
	Body       string // as a function's; the ledger stores it
}

// readSource parses only the files that have changed since any earlier measurement.
func (p *project) readSource(ctx context.Context, previous *project) error {
	slot, id := cache.Key("source", p.name), p.ID()
	known := lo.FromPtr(previous).sources
	if previous == nil && !p.bench.Cache.Get(slot, &known) {
		known = nil
	}
	p.sources, p.roles = map[string]*Source{}, map[string]runner.Role{}
	var changed []world.File
	for _, f := range p.bench.Files {
		if !p.Parses(f.Path) || f.IsLink() || claims.InContract(f.Path) || p.bench.IsSpecimen(f.Path) {
			continue
		}
		if p.roles[f.Path] = p.Role(f.Path); p.roles[f.Path] != runner.Source && p.roles[f.Path] != runner.TestFile {
			continue
		}
		if s := known[f.Path]; s != nil && s.Key == id+f.ID {
			p.sources[f.Path] = s
		} else {
			changed = append(changed, f)
		}
	}
	for _, batch := range lo.Chunk(changed, 2000) {
		p.bench.Progress("reading source", len(p.sources), 0)
		sources, _, err := p.read(ctx, batch, false)
		if err != nil {
			return err
		}
		for _, f := range batch {
			p.sources[f.Path] = lo.CoalesceOrEmpty(sources[f.Path], &Source{Error: "it could not be read"})
			p.sources[f.Path].Key = id + f.ID
		}
	}
	if len(changed) > 0 {
		p.bench.Cache.Put(slot, p.sources)
	}
	return nil
}

func (p *project) read(ctx context.Context, files []world.File, detail bool) (map[string]*Source, map[string][]byte, error) {
	contents, err := p.bench.Repo.Read(ctx, files...)
	if err != nil || len(files) == 0 {
		return nil, nil, err
	}
	sources, err := p.Read(ctx, contents, detail)
	return sources, contents, err
}

func (p *project) Inspect(ctx context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	files = lo.PickBy(files, func(name string, _ []byte) bool { return p.Parses(name) })
	if len(files) == 0 {
		return nil, nil
	}
	sources, err := p.Read(ctx, files, true)
	return lo.MapValues(sources, func(s *Source, name string) *fidelity.Facts {
		facts := s.FactsAs(p.Role(name))
		if !p.bench.Files.Find(name).Exists() { // it has no tests for anything to run around
			facts.Parts = lo.Reject(facts.Parts, func(part fidelity.Part, _ int) bool { return part.Around })
		}
		facts.Suspects = slices.Concat(facts.Suspects, p.reachesHelpers(s, files, name))
		return facts
	}), err
}

// FactsAs is all that the scan knows of a file with that role.
func (s *Source) FactsAs(role runner.Role) *fidelity.Facts {
	facts := lo.FromPtr(s.Facts)
	facts.Error, facts.Generated, facts.Test = s.Error, s.Generated, role == runner.TestFile || role == runner.Support
	return &facts
}

func (p *project) Without(ctx context.Context, file string, content []byte, names []string) ([]byte, error) {
	sources, err := p.Read(ctx, map[string][]byte{file: content}, false)
	if err != nil {
		return nil, err
	}
	source := lo.FromPtr(sources[file])
	gone, kept := lo.FilterReject(source.Tests, func(t Test, _ int) bool { return slices.Contains(names, t.Name) })
	if len(kept) == 0 {
		return nil, nil
	}
	gone = append(gone, lo.Filter(source.Groups, func(group Test, _ int) bool {
		return slices.ContainsFunc(gone, group.holds) && !slices.ContainsFunc(kept, group.holds)
	})...)
	var text []byte
	for i, line := range slices.Collect(bytes.Lines(content)) {
		if slices.ContainsFunc(gone, func(t Test) bool { return t.First == i+1 }) { // the blank lines above it go too
			text = text[:len(bytes.TrimRight(text, " \t\r\n"))+len(lineEnd(text))]
		}
		if !slices.ContainsFunc(gone, func(t Test) bool { return t.holds(Test{Line: i + 1}) }) {
			text = append(text, line...)
		}
	}
	return text, nil
}

// lineEnd is what follows the text's last word on its line.
func lineEnd(text []byte) []byte {
	rest := text[len(bytes.TrimRight(text, " \t\r\n")):]
	return rest[:bytes.IndexByte(rest, '\n')+1]
}

func (t Test) holds(other Test) bool { return t.First <= other.Line && other.Line <= t.End }

func (p *project) files(role runner.Role) []string {
	return lo.Filter(slices.Sorted(maps.Keys(p.sources)), func(name string, _ int) bool { return p.roles[name] == role && !p.helpers[name] })
}
