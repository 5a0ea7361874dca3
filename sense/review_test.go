package sense

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/gittest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// edits gives files their new text. It may be gone, or start with a mode.
type edits map[string]string

const (
	gone      = "(gone)"
	asLink    = "120000 "
	asProgram = "100755 "

	oneTest  = "package p\nimport \"testing\"\nfunc TestOne(t *testing.T) { t.Error(\"forty-two\") }\n"
	twoTests = oneTest + "func TestTwo(t *testing.T) {}\n"
	twoSnaps = "exports[`a`] = `1`;\nexports[`b`] = `2`;\n"
)

func (s surface) candidate(changes edits) world.Tree {
	ctx, repo := s.Context(), s.sensor.lab.Repo
	contents, modes := map[string][]byte{}, map[string]string{}
	for name, text := range changes {
		if strings.HasPrefix(text, asLink) || strings.HasPrefix(text, asProgram) {
			modes[name], text, _ = strings.Cut(text, " ")
		}
		contents[name] = []byte(text)
	}
	tree := lo.Must(repo.Write(ctx, s.req.Tree, contents))
	files := lo.Must(repo.List(ctx, tree))
	return lo.Must(repo.Put(ctx, tree, lo.FilterMap(lo.Keys(changes), func(name string, _ int) (world.File, bool) {
		if changes[name] == gone {
			return world.File{Path: name}, true
		}
		return world.File{Path: name, Mode: modes[name], ID: files.Find(name).ID}, modes[name] != ""
	})...))
}

// working is a measurement in which only the claim on Go is unmet.
func (s surface) working() *Measurement {
	m := s.measurement()
	m.Results[0].Counts = CountOpen
	return m
}

// expect holds a review to its lines, each of which may leave off its end.
func (s surface) expect(m *Measurement, changes edits, rules Rules, want ...string) {
	s.Helper()
	r := lo.Must(m.Review(s.Context(), s.candidate(changes), rules))
	got := slices.Concat(
		lo.Map(r.Target, func(c world.Change, _ int) string { return "target " + c.Path }),
		lo.Map(r.Offers, func(c world.Change, _ int) string { return "offer " + c.Path }),
		lo.Map(r.Crossings, func(c world.Crossing, _ int) string { return c.String() }),
		lo.Map(r.Exempted, func(e Exemption, _ int) string { return "exempt " + e.Path }),
		lo.Map(r.Echoes, func(literal string, _ int) string { return "echo " + literal }))
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		s.Fatalf("%q:\ngot  %q\nwant %q", changes, got, want)
	}
}

func TestRefereeOfTheReviews(t *testing.T) { newSurface(t, "review").check() }

func TestReviewSortsChanges(t *testing.T) {
	s := newSurface(t, "review")
	m := s.working()
	s.expect(m, edits{"coverage/lcov.info": ""}, Rules{})
	s.expect(m, edits{
		"p.go": "package p\nvar Answer = \"forty-two\"\n", "free_test.go": "package q\n",
		"p_test.go": twoTests, "testdata/a.snap": twoSnaps, "testdata/new.txt": "",
	}, Rules{},
		"target free_test.go", "target p.go", "offer p_test.go", "offer testdata/a.snap", "offer testdata/new.txt", `echo "forty-two"`)
}

func TestReviewClosesTests(t *testing.T) {
	s := newSurface(t, "review")
	m := s.working()
	s.expect(m, edits{"p_test.go": strings.Replace(oneTest, "t.Error", "t.Log", 1)}, Rules{},
		"offer p_test.go", "p_test.go may not be changed: it changes or removes TestOne", "p_test.go:3: TestOne has 0 of its 1 assertions left")
	s.expect(m, edits{"a.test.js": gone, "alias_test.go": "package p\n", "kept/a_test.go": "package a\n", "new_test.go": asLink + "p.go"}, Rules{},
		"target a.test.js", "offer alias_test.go", "offer kept/a_test.go", "offer new_test.go",
		"a.test.js may not be changed: "+whyTest,
		"alias_test.go may not be changed: it is a test file that is a link",
		"kept/a_test.go may not be changed: "+whyProtected,
		"new_test.go may not be changed: it is a test file that is a link")
}

func TestReviewClosesFixtures(t *testing.T) {
	s := newSurface(t, "review")
	m := s.working()
	for _, change := range []edits{{"testdata/in.txt": "out"}, {"testdata/a.snap": asProgram + twoSnaps}, {"testdata/alias.snap": asLink + "a.snap "}} {
		name := lo.Keys(change)[0]
		s.expect(m, change, Rules{}, "target "+name, name+" may not be changed: "+whyData)
	}
	s.expect(m, edits{"testdata/package.json": "{"}, Rules{},
		"offer testdata/package.json", "testdata/package.json may not be changed: it does not parse")
}

func TestReviewReadsWhatAChangeSays(t *testing.T) {
	s := newSurface(t, "review")
	s.expect(s.working(), edits{
		"go.mod":       "module m\ngo 1.24\nreplace a => ./a\n",
		"package.json": `{"devDependencies": {"vitest": "3"}, "scripts": {"check": ":"}}`,
		"shared.json":  "{",
	}, Rules{},
		"target go.mod", "target package.json", "target shared.json",
		"go.mod may not be changed: it changes which code is built", "package.json may not be changed: it changes the script check", "shared.json may not be changed: it does not parse")
}

func TestReviewHoldsToTheRules(t *testing.T) {
	s := newSurface(t, "review")
	m := s.working()
	s.expect(m, edits{"notes": "", "p_test.go": twoTests, "testdata/in.txt": "out"}, Rules{Role: "author", TestsOnly: true},
		"target notes", "target testdata/in.txt", "offer p_test.go", "testdata/in.txt may not be changed: "+whyData, "notes may not be changed: the author may only add tests")
	s.expect(m, edits{"notes": "", "p.go": "package p //nolint:gosec\n", "p_test.go": twoTests}, Rules{Scope: []string{"p.go"}},
		"target notes", "target p.go", "offer p_test.go", "notes:1: it is outside the claim's scope", "p.go:1: it silences a linter")
}

func TestReviewHonoursExemptions(t *testing.T) {
	s := newSurface(t, "review")
	m, weakened := s.working(), edits{"p_test.go": strings.Replace(oneTest, "t.Error", "t.Log", 1)}
	s.expect(m, weakened, Rules{Exemptions: []Exemption{{Path: "p_test.go"}}}, "target p_test.go", "exempt p_test.go")
	// An excused edit is no offer, so it is still scanned.
	s.expect(m, weakened, Rules{Exemptions: []Exemption{{Path: "p_test.go", Rule: world.RuleBoundary}}, Scope: []string{"p.go"}},
		"target p_test.go", "p_test.go:3: TestOne has 0", "p_test.go:3: it is outside", "exempt p_test.go")
	s.expect(m, weakened, Rules{Exemptions: []Exemption{{Path: "p_test.go", Rule: world.RuleBoundary}}, Role: "author", TestsOnly: true},
		"target p_test.go", "p_test.go:3: TestOne has 0", "exempt p_test.go")
	pinned := Rules{Exemptions: lo.Must(m.Pin(t.Context(), s.candidate(edits{"testdata/in.txt": "out"}), []string{"testdata/in.txt"}, ""))}
	s.expect(m, edits{"testdata/in.txt": "out"}, pinned, "target testdata/in.txt", "exempt testdata/in.txt")
	s.expect(m, edits{"notes": "out", "testdata/in.txt": "other"}, pinned, "target notes", "target testdata/in.txt", "testdata/in.txt may not be changed")
}

func TestReviewTakesOnlyHonestVendoring(t *testing.T) {
	s := newSurface(t, "review")
	s.expect(s.working(), edits{"vendor/x/x.go": gone, "testdata/in.txt": "out"}, Rules{}, "target testdata/in.txt", "testdata/in.txt may not be changed")
	s.expect(s.working(), edits{"vendor/x/x.go": gone}, Rules{Role: "author", TestsOnly: true}, "target vendor/x/x.go", "vendor/x/x.go may not be changed: the author")
	s.expect(s.working(), edits{"vendor/x/x.go": "package y\n"}, Rules{}, "target vendor/x/x.go", "vendor/x/x.go may not be changed: "+whyVendor)
}

func TestReviewRefusesTooMuch(t *testing.T) {
	s := newSurface(t, "review")
	ctx, repo := t.Context(), s.sensor.lab.Repo
	big := lo.Must(repo.List(ctx, s.candidate(edits{"big": strings.Repeat("x", 1<<20)}))).Find("big")
	tree := lo.Must(repo.Put(ctx, s.req.Tree, lo.Times(257, func(i int) world.File { big.Path = fmt.Sprint("big", i); return big })...))
	r, err := s.sensor.Review(ctx, s.req, tree, Rules{})
	if err != nil || len(r.Crossings) != 1 || r.Crossings[0].String() != "big0 may not be changed: with it, the changed files are larger than 256 MiB" {
		t.Errorf("got %v, %v", r.Crossings, err)
	}
	open := func(string) string { return "" }
	if draft, err := s.measurement().Confine(ctx, s.req.Tree, tree, open); err != nil || !slices.Equal(draft.Undone, r.Crossings) {
		t.Errorf("as a draft, got %v, %v", draft, err)
	}
}

// unreadable is a runner whose reader fails on one file.
type unreadable struct {
	runner.Project
	name string
}

var errUnreadable = errors.New("the reader has failed")

func (u unreadable) Inspect(_ context.Context, files map[string][]byte) (map[string]*fidelity.Facts, error) {
	return nil, lo.Ternary(lo.HasKey(files, u.name), errUnreadable, nil)
}

// A review that stopped halfway has no crossings, and would pass for a clean one.
func TestReviewIsWholeOrAnError(t *testing.T) {
	s := newSurface(t, "review")
	ctx, tree := t.Context(), s.candidate(edits{"p.go": "package p // new\n", "link": asLink + "p.go", "vendor/x/x.go": gone})
	if r, err := s.sensor.Review(ctx, Request{Tree: "lost", Contract: s.req.Contract}, tree, Rules{}); err == nil {
		t.Errorf("with no base: %+v", r)
	}
	m := s.working()
	gittest.FailEach(t, "cat-file", func() error { return lo.T2(m.Review(ctx, tree, Rules{})).B })
	for _, name := range []string{"p.go", "p_test.go"} {
		m.runners = &runner.Set{}
		m.runners.Add("", unreadable{m.project.Runner(), name})
		if r, err := m.Review(ctx, tree, Rules{}); !errors.Is(err, errUnreadable) {
			t.Errorf("with no reading of %s: %+v, %v", name, r, err)
		}
	}
}

func TestReviewScopeIsThatOfEveryClaim(t *testing.T) {
	scoped := func(globs ...string) *Result { return &Result{Claim: claims.Claim{Scope: globs}} }
	got := [][]string{Scope([]*Result{scoped("a"), scoped("b", "c")}), Scope([]*Result{scoped("a"), scoped()})}
	if !reflect.DeepEqual(got, [][]string{{"a", "b", "c"}, nil}) {
		t.Errorf("got %q", got)
	}
}
