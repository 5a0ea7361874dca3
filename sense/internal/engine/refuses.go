package engine

import (
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// A Resolver is a harness whose imports can find a file in more places than beside its namesake.
type Resolver interface {
	// Hiding returns whether an import that leads to a file could lead to the added one.
	Hiding(added fidelity.Revision) func(file string) bool
}

func (p *project) Refuses(r fidelity.Revision) string {
	isCode := p.Role(r.Path) == runner.Source
	switch {
	case isCode && r.Was != nil && !r.Was.Generated && lo.FromPtr(r.Now).Generated:
		return "it marks written code as generated, which takes it off the frontier"
	case isCode && r.Link && !p.Parses(string(r.New)):
		return "it is a link to a file that is not read as source, which takes its code past the scan and off the frontier"
	case LosesExample(r) != "" && p.runsExamples(r.Path):
		return LosesExample(r)
	}
	return lo.CoalesceOrEmpty(p.Harness.Refuses(r), p.shadows(r), p.replacesName(r))
}

// shadows refuses a new file that an import could find before a module of the tests, as a package comes before a module of its name.
func (p *project) shadows(r fidelity.Revision) string {
	if r.Old != nil && !r.Link {
		return ""
	}
	hides := func(file string) bool {
		return modulePath(file) == modulePath(r.Path) && p.Parses(r.Path) && p.Role(file) == runner.Support
	}
	if resolver, ok := p.Harness.(Resolver); ok {
		hides = resolver.Hiding(r)
	}
	for _, f := range p.bench.Files {
		if f.Path != r.Path && hides(f.Path) && p.Parses(f.Path) && slices.Contains([]runner.Role{runner.Support, runner.TestFile}, p.Role(f.Path)) {
			return "it would be imported in place of " + f.Path + ", which the tests are built on"
		}
	}
	return ""
}

// replacesName refuses a new name in the code that a test would take for one that it already uses.
func (p *project) replacesName(r fidelity.Revision) string {
	added := lo.Without(lo.FromPtr(r.Now).Defines, lo.FromPtr(r.Was).Defines...)
	if len(added) == 0 || p.Role(r.Path) != runner.Source {
		return ""
	}
	for _, file := range p.files(runner.TestFile) {
		if names := lo.Intersect(added, p.sources[file].Exposed); len(names) > 0 {
			return "it defines " + slices.Min(names) + ", which would replace the one that " + file + " uses"
		}
	}
	return ""
}

// runsExamples reports whether the runner, or a test, has been seen to run the examples in a file's comments.
func (p *project) runsExamples(file string) bool {
	return lo.SomeBy(lo.Values(lo.FromPtr(p.units[file]).Tests), func(e *entry) bool { return e.Inline }) ||
		lo.SomeBy(lo.Entries(p.sources), func(s lo.Entry[string, *Source]) bool {
			return s.Value.RunsExamples && p.roles[s.Key] == runner.TestFile
		})
}

// LosesExample says how a revision alters the examples in a file's comments, or "" if it at most adds some.
func LosesExample(r fidelity.Revision) string {
	if lo.Every(lo.FromPtr(r.Now).Examples, lo.FromPtr(r.Was).Examples) {
		return ""
	}
	return "it changes or removes a doctest, and examples may only be added after the others"
}
