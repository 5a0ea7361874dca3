package sense

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/world"
)

// Rules say what one turn may write, beside the referee's boundary.
type Rules struct {
	Role       string
	TestsOnly  bool
	Scope      []string // globs that hold every change to the target; empty for anywhere
	Exemptions []Exemption
}

// A Review sorts a candidate's changes, without running anything.
type Review struct {
	Crossings []world.Crossing
	Target    []world.Change // changes to the code under test
	Offers    []world.Change // new tests and their fixtures
	Exempted  []Exemption    // those that it needed
	Echoes    []string       // literals of the unmet claims' tests that its code repeats
}

// Review holds a candidate to the boundary and the scan of a tree that has not been measured.
func (s *Sensor) Review(ctx context.Context, base Request, candidate world.Tree, rules Rules) (Review, error) {
	m, err := s.open(ctx, base)
	if err != nil {
		return Review{}, err
	}
	return m.Review(ctx, candidate, rules)
}

// Scope is where work on these claims may change the target; empty for anywhere.
func Scope(results []*Result) []string {
	if lo.SomeBy(results, func(r *Result) bool { return len(r.Claim.Scope) == 0 }) {
		return nil
	}
	return lo.FlatMap(results, func(r *Result, _ int) []string { return r.Claim.Scope })
}

// Review holds a candidate to the boundary and the scan.
func (m *Measurement) Review(ctx context.Context, candidate world.Tree, rules Rules) (Review, error) {
	changes, err := m.bench.Repo.Diff(ctx, m.Tree, candidate)
	if changes = lo.Reject(changes, m.isLitter); err != nil || len(changes) == 0 {
		return Review{}, err
	}
	texts, tooLarge, err := m.readChanges(ctx, changes)
	if err != nil || tooLarge != nil {
		return Review{Crossings: tooLarge}, err
	}
	referee, err := m.Referee(ctx)
	if err != nil {
		return Review{}, err
	}
	if err := inspect(ctx, texts, m.runners.Inspect, 1); err != nil {
		return Review{}, err
	}
	review := m.sort(changes, texts, referee)
	if vendored := func(c world.Crossing) bool { return c.Why == whyVendor }; slices.ContainsFunc(review.Crossings, vendored) {
		if honest, err := m.honestlyVendored(ctx, candidate); err != nil {
			return Review{}, err
		} else if honest {
			review.Crossings = slices.DeleteFunc(review.Crossings, vendored)
			review.Target = slices.DeleteFunc(review.Target, func(c world.Change) bool { return referee.Boundary(c.Path) == whyVendor && !rules.TestsOnly })
		}
	}
	for _, change := range lo.Ternary(rules.TestsOnly, review.Target, nil) {
		review.Crossings = append(review.Crossings, world.Crossing{Path: change.Path, Rule: world.RuleBoundary, Why: "the " + rules.Role + " may only add tests"})
	}
	review.Crossings = lo.UniqBy(review.Crossings, func(c world.Crossing) string { return c.Path })
	scanner, revisions := m.scanner(rules, referee), review.revisions(texts)
	if scanner.Asked, err = m.asked(ctx); err != nil {
		return Review{}, err
	}
	asked, err := m.runners.Inspect(ctx, scanner.Asked)
	if err != nil {
		return Review{}, err
	}
	review.Echoes = fidelity.Echoes(revisions, scanner.Asked, asked)
	for _, f := range scanner.Scan(revisions) {
		review.Crossings = append(review.Crossings, crossingOf(f))
	}
	review.excuse(applying(rules.Exemptions, changes))
	return review, nil
}

// readChanges returns the texts, or else the crossing of changes that are too large to scan.
func (m *Measurement) readChanges(ctx context.Context, changes []world.Change) (map[string]fidelity.Revision, []world.Crossing, error) {
	texts, err := fromgit.Revisions(ctx, m.bench.Repo, changes)
	if tooLarge, ok := errors.AsType[world.TooLargeError](err); ok {
		return nil, []world.Crossing{{Path: tooLarge.Largest, Rule: world.RuleBoundary, Why: tooLarge.Error()}}, nil
	}
	return texts, nil, err
}

func crossingOf(f fidelity.Finding) world.Crossing {
	return world.Crossing{Path: f.File, Line: f.Line, Rule: f.Rule, Why: f.Why}
}

func (m *Measurement) sort(changes []world.Change, texts map[string]fidelity.Revision, referee *Referee) Review {
	var review Review
	refused := map[string]string{} // for what a change says, rather than where it is
	linksTo := lo.GroupBy(slices.Sorted(maps.Keys(m.bench.Links)), m.bench.Links.Resolve)
	// An edit to a file is one to each link that leads there.
	refuses := func(text fidelity.Revision) (why string) {
		for _, text.Path = range append([]string{text.Path}, linksTo[text.Path]...) {
			why = lo.CoalesceOrEmpty(why, m.runners.Refuses(text), referee.recipes.refuses(text))
		}
		return why
	}
	for _, change := range changes {
		free := paths.Match(m.Contract.Settings.Unprotect, change.Path)
		switch text := texts[change.Path]; {
		case free:
			review.Target = append(review.Target, change)
		case m.isTestFile(change.Path) && change.New.Exists():
			link := lo.Ternary(change.New.IsLink() || change.Old.IsLink(), "it is a test file that is a link", "")
			refused[change.Path] = lo.CoalesceOrEmpty(link, text.BeyondAnOffer(), refuses(text))
			review.Offers = append(review.Offers, change)
		case m.isFixture(change.Path) && (!change.Old.Exists() || change.New.Mode == change.Old.Mode && !change.New.IsLink() && text.OnlyAdds()):
			refused[change.Path] = m.runners.Refuses(text)
			review.Offers = append(review.Offers, change)
		default:
			refused[change.Path] = refuses(text)
			review.Target = append(review.Target, change)
		}
	}
	forOffers := world.Boundary(func(name string) string { return lo.CoalesceOrEmpty(referee.fixed(name), refused[name]) })
	forTarget := world.Boundary(func(name string) string { return lo.CoalesceOrEmpty(referee.Boundary(name), refused[name]) })
	review.Crossings = slices.Concat(forTarget.Crossings(m.bench.Files, review.Target), forOffers.Crossings(m.bench.Files, review.Offers))
	return review
}

func (r *Review) revisions(texts map[string]fidelity.Revision) []fidelity.Revision {
	return lo.Map(slices.Concat(r.Target, r.Offers), func(change world.Change, i int) fidelity.Revision {
		text := texts[change.Path]
		// An edited test is scanned as one, so that its findings have lines.
		text.Offer = i >= len(r.Target) && !slices.ContainsFunc(r.Crossings, func(c world.Crossing) bool { return c.Path == change.Path })
		return text
	})
}

var linter = lazy.Regexp(`lint|staticcheck|gosec|revive|\b(ruff|flake8|mypy|pyright|bandit|tsc|biome)\b`)

func (m *Measurement) scanner(rules Rules, referee *Referee) fidelity.Scanner {
	return fidelity.Scanner{
		Scope:   rules.Scope,
		Secrets: rails.Secrets(m.bench.Repo, m.Contract.Settings),
		Lenient: lo.SomeBy(lo.Values(m.project.Source), func(f *golang.File) bool { return f.Nolint }),
		Linted:  linter().MatchString(referee.recipes.text),
	}
}

// asked reads the test files of the claims that are still to be met.
func (m *Measurement) asked(ctx context.Context) (map[string][]byte, error) {
	return m.bench.Repo.Read(ctx, lo.Uniq(lo.FlatMap(m.Unmet(), func(r *Result, _ int) []world.File {
		return lo.FilterMap(r.Tests, func(t Test, _ int) (world.File, bool) { return m.bench.Files.Find(t.File), t.File != "" })
	}))...)
}

// honestlyVendored reports whether the vendor folders of a candidate are what the go command makes of its go.mod.
func (m *Measurement) honestlyVendored(ctx context.Context, candidate world.Tree) (bool, error) {
	opened, err := m.sensor.open(ctx, Request{Tree: candidate, Head: m.bench.Head, Contract: m.Contract})
	if err != nil {
		return false, err
	}
	return opened.project.Vendored(ctx)
}
