package jstest

import (
	"context"
	"fmt"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/frontier/javascript"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

func (*project) Parses(name string) bool { return javascript.IsSource(name) }

func (*project) Read(_ context.Context, files map[string][]byte, detail bool) (map[string]*engine.Source, error) {
	sources := map[string]*engine.Source{}
	for _, names := range lo.Chunk(lo.Keys(files), 256) {
		for i, source := range parallel.Map(names, func(name string, _ int) *engine.Source { return read(name, files[name], detail) }) {
			sources[names[i]] = source
		}
	}
	return sources, nil
}

// Skim reads files, and goes by their names alone for which are tests.
func (kit) Skim(_ context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	return lo.MapValues(files, func(content []byte, name string) *fidelity.Facts {
		return read(name, content, true).FactsAs(lo.Ternary(isTestName(name), runner.TestFile, runner.Source))
	}), nil
}

func (kit) IsSource(name string) bool { return javascript.IsSource(name) }

func read(name string, content []byte, detail bool) *engine.Source {
	s, err := javascript.Read(name, content)
	if err != nil {
		// Some compiler of the project may still understand it, and the scan must not be passed unread.
		why := fmt.Sprintf("it does not parse as JavaScript or TypeScript, so it cannot be scanned (%v)", err)
		return &engine.Source{Error: err.Error(), Facts: &fidelity.Facts{Suspects: unread(content, why)}}
	}
	source := &engine.Source{Generated: s.Generated()}
	for _, f := range s.Functions() {
		function := engine.Function{Name: f.Name, Line: f.Line, Entry: f.Line, End: f.End, Body: f.Body, Branches: f.Branches, Exported: f.Exported, Calls: f.Calls}
		for _, gut := range lo.Ternary(detail, f.Guts(name), nil) {
			function.Mutations = append(function.Mutations, engine.Mutation{Edit: gut.Edit, Line: f.Line, Column: 1, From: f.Line, To: f.End, Operator: "gut", Change: gut.Change})
		}
		source.Functions = append(source.Functions, function)
	}
	source.Tests = lo.Map(s.Tests(), func(t javascript.Test, _ int) engine.Test {
		return engine.Test{Name: t.Name, Line: t.Line, First: t.First, End: t.End, Body: t.Body}
	})
	source.Groups = lo.Map(s.Groups(), func(g javascript.Span, _ int) engine.Test { return engine.Test{First: g.First, End: g.End} })
	if detail {
		source.Facts = facts(s)
	}
	return source
}

func facts(s *javascript.Source) *fidelity.Facts {
	outline, mentions := s.Outline(), s.Mentions()
	return &fidelity.Facts{
		Header: header(mentions), Imports: outline.Imports, Binds: outline.Binds, Uses: outline.Uses,
		Parts:    lo.Map(outline.Parts, func(p javascript.Part, _ int) fidelity.Part { return fidelity.Part(p) }),
		Demands:  lo.MapValues(s.Demands(), func(d javascript.Demand, _ string) fidelity.Demand { return fidelity.Demand(d) }),
		Suspects: suspects(mentions), Literals: literals(mentions),
	}
}
