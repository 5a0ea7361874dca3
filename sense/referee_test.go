package sense

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/internal/gittest"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

var update = flag.Bool("update", false, "rewrite what the archives in testdata/referee want")

// An archive of testdata/referee is a repository, and the last of its files is what the referee must be.
// A line of its comment may say "ask PATH...", for paths that do not exist; "link PATH TARGET";
// "submodule PATH"; or "read RUNNER:UNIT PATH...", for what a test was seen to read.
type surface struct {
	*testing.T
	name    string
	archive *txtar.Archive
	sensor  *Sensor
	req     Request
}

func (s surface) orders(word string) [][]string {
	return lo.FilterMap(strings.Split(string(s.archive.Comment), "\n"), func(line string, _ int) ([]string, bool) {
		return lo.Drop(strings.Fields(line), 1), strings.HasPrefix(line, word+" ")
	})
}

func newSurface(t *testing.T, name string) surface {
	ctx, dir := t.Context(), filepath.Join(t.TempDir(), "repo")
	s := surface{T: t, name: "testdata/referee/" + name + ".txtar"}
	s.archive = lo.Must(txtar.ParseFile(s.name))
	lo.Must0(os.CopyFS(dir, lo.Must(txtar.FS(&txtar.Archive{Files: lo.DropRight(s.archive.Files, 1)}))))
	for _, link := range s.orders("link") {
		lo.Must0(os.Symlink(link[1], filepath.Join(dir, link[0])))
	}
	for _, inner := range s.orders("submodule") {
		lo.Must0(world.Create(ctx, filepath.Join(dir, inner[0]), "Start"))
	}
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo := lo.Must(world.Open(ctx, dir, t.TempDir()))
	s.sensor = lo.Must(New(Config{Repo: repo, Runner: job.Plain{}}))
	t.Cleanup(func() { lo.Must0(s.sensor.Close()) })
	tree := lo.Must(repo.Snapshot(ctx))
	s.req = Request{Tree: tree, Head: repo.Head, Contract: lo.Must(LoadContract(ctx, repo, tree))}
	return s
}

// measurement has the tests that claims name, and what the archive says that they read. No check runs.
func (s surface) measurement() *Measurement {
	m := lo.Must(s.sensor.open(s.Context(), s.req))
	m.Results = expand(m.Contract, m.runners)
	for _, read := range s.orders("read") {
		name, unit, _ := strings.Cut(read[0], ":")
		test := runner.Test{Unit: runner.Unit{Runner: name, Path: unit}, File: lo.Ternary(name == "", "", unit)}
		m.Results = append(m.Results, &Result{Tests: []Test{{test, runner.Result{Reads: read[1:]}}}})
	}
	return m
}

func (s surface) check() {
	m := s.measurement()
	r := lo.Must(m.Referee(s.Context()))
	names := append(lo.Map(m.bench.Files, func(f world.File, _ int) string { return f.Path }), lo.Flatten(s.orders("ask"))...)
	got := groups("closed", lo.GroupBy(names, func(name string) string {
		return lo.CoalesceOrEmpty(r.Boundary(name), "(it is not)") + lo.Ternary(r.IsCheck(name), ", a check", "") +
			lo.Ternary(r.TakesGoTests(name), ", open to new tests", "") + lo.Ternary(r.fixed(name) != "", ", even to offers", "")
	})) + groups("shown", r.Describe()) + groups("recipes", map[string][]string{
		"generators": r.recipes.generators, "named": lo.Must(s.sensor.Named(s.Context(), s.req)),
	})
	if want := &s.archive.Files[len(s.archive.Files)-1]; *update {
		want.Data = []byte(got)
		lo.Must0(os.WriteFile(s.name, txtar.Format(s.archive), 0o644))
	} else if got != string(want.Data) {
		s.Errorf("got\n%swant\n%s", got, want.Data)
	}
}

func groups(title string, names map[string][]string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(names)) {
		text += fmt.Sprintf("%s: %s\n", title, key)
		for _, name := range slices.Sorted(slices.Values(names[key])) {
			text += "\t" + name + "\n"
		}
	}
	return text
}

func TestRefereeOfSettings(t *testing.T)   { newSurface(t, "settings").check() }
func TestRefereeOfScripts(t *testing.T)    { newSurface(t, "scripts").check() }
func TestRefereeOfPackages(t *testing.T)   { newSurface(t, "packages").check() }
func TestRefereeOfGo(t *testing.T)         { newSurface(t, "go").check() }
func TestRefereeOfGenerators(t *testing.T) { newSurface(t, "generators").check() }
func TestRefereeOfJavaScript(t *testing.T) { newSurface(t, "javascript").check() }

func TestRefereeOnlyGrows(t *testing.T) {
	m := newSurface(t, "packages").measurement()
	m.inherited = &Referee{files: map[string]string{"old.sh": whyScript}, packages: map[string]string{"old": whyHelper}}
	if r := lo.Must(m.Referee(t.Context())); r.Boundary("old.sh") != whyScript || r.Boundary("old/a.go") != whyHelper || r.Boundary("lint.sh") != whyScript {
		t.Errorf("got %v", r.Describe())
	}
}

// Half a referee would leave the rest open.
func TestRefereeIsWholeOrAnError(t *testing.T) {
	s := newSurface(t, "packages")
	if r, err := s.sensor.Referee(t.Context(), s.req); err != nil || r.Boundary("lint.sh") != whyScript || !strings.Contains(r.recipes.text, "./lint.sh") {
		t.Errorf("got %v, %v", r, err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, named := s.sensor.Named(ended, Request{Tree: "lost", Contract: s.req.Contract})
	_, unopened := s.sensor.Referee(ended, Request{Tree: "lost", Contract: s.req.Contract})
	if named == nil || unopened == nil {
		t.Errorf("with no tree: %v, %v", named, unopened)
	}
	gittest.FailEach(t, "cat-file", func() error { return lo.T2(s.sensor.Named(t.Context(), s.req)).B })
}

func TestRefereeLosesNoErrorOfGit(t *testing.T) {
	for _, name := range []string{"generators", "javascript"} {
		m := newSurface(t, name).measurement()
		gittest.FailEach(t, "", func() error { return lo.T2(m.Referee(t.Context())).B })
	}
}
