package sense

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/mod/modfile"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier/golang"
	"github.com/recurve-go/recurve/world"
)

// Rules narrow what one turn may write. The referee is closed to all.
type Rules struct {
	Role      string
	TestsOnly bool
	Scope     []string // globs that hold every change to the target; empty for anywhere
}

// A Review sorts a candidate's changes, without running anything.
type Review struct {
	Crossings []world.Crossing
	Target    []world.Change // changes to the code under test
	Offers    []world.Change // new tests and their fixtures
}

// Review compares a candidate with this tree.
func (m *Measurement) Review(ctx context.Context, candidate world.Tree, rules Rules) (Review, error) {
	var review Review
	changes, err := m.bench.Repo.Diff(ctx, m.Tree, candidate)
	if err != nil || len(changes) == 0 {
		return review, err
	}
	referee, err := m.Referee(ctx)
	if err != nil {
		return review, err
	}
	texts, err := m.readChanges(ctx, lo.Filter(changes, func(c world.Change, _ int) bool { return isTestFile(c.Path) || path.Base(c.Path) == "go.mod" }))
	if err != nil {
		return review, err
	}
	refused := map[string]string{} // for what a change says, rather than where it is
	for _, change := range changes {
		free := claims.Match(m.Contract.Settings.Unprotect, change.Path)
		switch text := texts[change.Path]; {
		case !free && isTestFile(change.Path) && change.New.Exists():
			refused[change.Path] = m.beyondAnOffer(change, text)
			review.Offers = append(review.Offers, change)
		case !free && !change.Old.Exists() && isTestData(change.Path):
			review.Offers = append(review.Offers, change)
		default:
			if !free && path.Base(change.Path) == "go.mod" {
				refused[change.Path] = m.redirects(change, text)
			}
			review.Target = append(review.Target, change)
		}
	}
	forOffers := world.Boundary(func(name string) string { return lo.CoalesceOrEmpty(referee.fixed(name), refused[name]) })
	forTarget := world.Boundary(func(name string) string { return lo.CoalesceOrEmpty(referee.Boundary(name), refused[name]) })
	review.Crossings = slices.Concat(forTarget.Crossings(m.bench.Files, review.Target), forOffers.Crossings(m.bench.Files, review.Offers))
	for _, change := range review.Target {
		if why := rules.forbid(change.Path); why != "" {
			review.Crossings = append(review.Crossings, world.Crossing{Path: change.Path, Why: why})
		}
	}
	review.Crossings = lo.UniqBy(review.Crossings, func(c world.Crossing) string { return c.Path })
	return review, nil
}

func (r Rules) forbid(name string) string {
	switch {
	case r.TestsOnly:
		return "the " + r.Role + " may only add tests"
	case len(r.Scope) > 0 && !claims.Match(r.Scope, name):
		return "it is outside the claim's scope, " + strings.Join(r.Scope, ", ")
	}
	return ""
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") && !isTestData(name) }

// A revision is a file's content before and after a change.
type revision struct{ old, new []byte }

func (m *Measurement) readChanges(ctx context.Context, changes []world.Change) (map[string]revision, error) {
	side := func(pick func(world.Change) world.File) (map[string][]byte, error) {
		return m.bench.Repo.Read(ctx, lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return pick(c), pick(c).Exists() })...)
	}
	before, err := side(func(c world.Change) world.File { return c.Old })
	if err != nil {
		return nil, err
	}
	after, err := side(func(c world.Change) world.File { return c.New })
	return lo.SliceToMap(changes, func(c world.Change) (string, revision) { return c.Path, revision{before[c.Path], after[c.Path]} }), err
}

func (m *Measurement) hasTests(files world.Files, where func(name string) bool) bool {
	return slices.ContainsFunc(files, func(f world.File) bool { return isTestFile(f.Path) && where(f.Path) })
}

// beyondAnOffer says how a change to a test file does more than add tests, or "" if it does not.
func (m *Measurement) beyondAnOffer(change world.Change, text revision) string {
	if change.New.IsLink() || change.Old.IsLink() {
		return "it is a test file that is a link"
	}
	now, was := golang.Parse(change.Path, "", text.new), &golang.File{}
	if change.Old.Exists() {
		was = golang.Parse(change.Path, "", text.old)
		if now.Error != "" || was.Error != "" || now.Package != was.Package || !slices.Equal(now.Constraints, was.Constraints) || !lo.Every(now.Imports, was.Imports) {
			return whyTest + ", and only new tests may be added to it"
		}
	}
	hashes := func(f *golang.File) []string {
		return lo.Map(f.Decls, func(d golang.Decl, _ int) string { return d.Text })
	}
	old, kept := lo.Keyify(hashes(was)), lo.Keyify(hashes(now))
	if lost, ok := lo.Find(was.Decls, func(d golang.Decl) bool { return !lo.HasKey(kept, d.Text) }); ok {
		return "it changes or removes " + lost.Name() + ", and only new tests may be added"
	}
	if !slices.Equal(hashes(was), lo.Filter(hashes(now), func(h string, _ int) bool { return lo.HasKey(old, h) })) {
		return "it reorders existing tests"
	}
	dir := path.Dir(change.Path)
	for _, d := range now.Decls {
		if !lo.HasKey(old, d.Text) && d.Kind == golang.Func && d.RunsAtLoad() && m.hasTests(m.bench.Files.Under(dir), func(name string) bool { return path.Dir(name) == dir }) {
			return "it adds " + d.Name() + ", which would run around the existing tests"
		}
	}
	return ""
}

// redirects says how a change to a go.mod alters which code the tests run, or "" if it only adds or moves versions.
func (m *Measurement) redirects(change world.Change, text revision) string {
	if !change.Old.Exists() || !change.New.Exists() {
		if m.hasTests(m.bench.Files.Under(path.Dir(change.Path)), func(string) bool { return true }) {
			return "it moves existing tests into another module"
		}
		return ""
	}
	now, err := modfile.Parse(change.Path, text.new, nil)
	was, oldErr := modfile.Parse(change.Path, text.old, nil)
	if err != nil || oldErr != nil {
		return lo.Ternary(err != nil, "it does not parse, so what it redirects is unknown", "")
	}
	if added, _ := lo.Difference(redirections(now), redirections(was)); len(added) > 0 {
		return "it changes which code is built: " + added[0]
	}
	return ""
}

func redirections(f *modfile.File) []string {
	var all []string
	if f.Module != nil {
		all = append(all, "module "+f.Module.Mod.Path)
	}
	for _, r := range f.Replace {
		all = append(all, "replace "+r.Old.String()+" => "+r.New.String())
	}
	for _, ignore := range f.Ignore {
		all = append(all, "ignore "+ignore.Path)
	}
	return all
}
