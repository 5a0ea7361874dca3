package sense_test

import (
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
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

var histories = flag.Int("histories", 2, "how many random histories of edits to try")

// An edit swaps two texts of a file of testdata/project.txtar, in whichever direction it can.
type edit struct{ file, a, b string }

var edits = map[string]edit{
	"body":                   {"core/core.go", "return a + b", "return a - b"},
	"body that calls":        {"core/core.go", "return n * 2", "return Unused(n) * 2"},
	"unrun body":             {"core/core.go", "return n // unused", "return -n // unused"},
	"body that grows":        {"bare/bare.go", "{ return 1 }", "{\n\tif true {\n\t\treturn 2\n\t}\n\treturn 1\n}"},
	"body that breaks":       {"core/core.go", "_ = 0 // fine", "_ = nothing // fine"},
	"body that vet refuses":  {"core/core.go", `Sprintf("%d", n)`, `Sprintf("%s", n)`},
	"body that pollutes":     {"core/core.go", "_ = n // calm", "count++ // calm"},
	"body that panics":       {"app/app.go", "_ = 1 // sound", "_ = []int{}[len(banner)] // sound"},
	"package with no tests":  {"bare/bare.go", "return 0 // spare", "return nil // spare"},
	"pooled body":            {"lazy/lazy.go", "return 2 // checked", "return 3 // checked"},
	"pooled body that skips": {"lazy/lazy.go", "return true // ready", "return false // ready"},
	"pooled body that calls": {"lazy/lazy.go", "_ = 0 // idle", "Spare() // idle"},
	"beside slow tests":      {"slow/slow.go", "return len(row)\n}\n\nfunc First", "return -len(row)\n}\n\nfunc First"},
	"write by an alias":      {"slow/slow.go", "_ = row // untouched", "row[0] = 9 // untouched"},
	"write to a closure":     {"slow/slow.go", "_ = 0 // uncounted", "rows.Next() // uncounted"},
	"slow body":              {"slow/slow.go", "[0] + 0", "[0] + 1"},
	"slow body that writes":  {"slow/slow.go", "_ = row // only read", "row[0] = 5 // only read"},
	"body run in company":    {"warm/warm.go", "n * 1", "n * 2"},
	"constant":               {"core/core.go", "Limit = 3", "Limit = 4"},
	"initialiser":            {"core/core.go", "return 7", "return 8"},
	"generated code":         {"core/gen.go", "return 5", "return 6"},
	"build constraint":       {"core/gen.go", "//go:build !never", "//go:build never"},
	"embedded file":          {"app/banner.txt", "hello", "howdy"},
	"data of a test":         {"data/value.txt", "one", "two"},
	"data read at load":      {"data/early.txt", "one", "two"},
	"data of a child":        {"data/child.txt", "one", "two"},
	"test":                   {"app/app_test.go", "Total() != 3", "Total() != 4"},
	"environment":            {".recurve/recurve.yaml", "MODE: a", "MODE: b"},
	"prose":                  {"README", "old", "new"},
}

// A subject is a repository with a cache for each way of measuring it.
type subject struct {
	*testing.T
	dir, caches string
	runner      job.Runner
}

func newSubject(t *testing.T) subject { return subjectOf(t, "testdata/project.txtar") }

func subjectOf(t *testing.T, archive string) subject {
	s := subject{t, filepath.Join(t.TempDir(), "project"), t.TempDir(), job.Plain{}}
	lo.Must0(os.CopyFS(s.dir, lo.Must(txtar.FS(lo.Must(txtar.ParseFile(archive))))))
	lo.Must0(world.Create(t.Context(), s.dir, "Start"))
	if sandbox, err := job.NewSandbox(t.Context()); err == nil {
		s.runner = sandbox
	}
	return s
}

func (s subject) apply(name string) { s.swap(edits[name]) }

func (s subject) swap(e edit) {
	file := filepath.Join(s.dir, e.file)
	text := string(lo.Must(os.ReadFile(file)))
	if !strings.Contains(text, e.a) {
		e.a, e.b = e.b, e.a
	}
	lo.Must0(strings.Contains(text, e.a), e.file+" lacks "+e.a)
	lo.Must0(os.WriteFile(file, []byte(strings.Replace(text, e.a, e.b, 1)), 0o644))
}

// measure returns what a user can see of a measurement, and what it cost.
// Asking which claims run each point empties the pools, so that is a choice.
func (s subject) measure(rigour sense.Rigour, byClaim bool) (string, *sense.Measurement) {
	ctx := s.Context()
	repo := lo.Must(world.Open(ctx, s.dir, filepath.Join(s.caches, fmt.Sprint(rigour))))
	sensor, tree := lo.Must(sense.New(sense.Config{Repo: repo, Runner: s.runner})), lo.Must(repo.Snapshot(ctx))
	defer sensor.Close()
	m := lo.Must(sensor.Sense(ctx, sense.Request{Tree: tree, Head: repo.Head, Contract: lo.Must(sense.LoadContract(ctx, repo, tree)), Rigour: rigour}))
	seen := fmt.Sprintln(m.Vector)
	for _, r := range m.Results {
		seen += fmt.Sprintln(r.ID, r.Status, r.Reason)
	}
	for _, p := range lo.Must(m.Points(ctx, byClaim)) {
		seen += fmt.Sprintln(p.ID, p.State, p.Claims)
	}
	return seen, m
}

func (s subject) agreeAfter(history [][]string) {
	s.measure(sense.Incremental, false)
	for i, step := range history {
		lo.ForEach(step, func(name string, _ int) { s.apply(name) })
		byClaim := i%3 == 2
		incremental, _ := s.measure(sense.Incremental, byClaim)
		if fresh, _ := s.measure(sense.Fresh, byClaim); incremental != fresh {
			s.Fatalf("after %q, incremental gives\n%s\nand fresh gives\n%s", history[:i+1], incremental, fresh)
		}
	}
}

func TestIncrementalAgreesWithFresh(t *testing.T) {
	step := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(edits))), 1, 2)
	for i, history := range seeded.Examples(*histories, rapid.SliceOfN(step, 4, 4)) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			newSubject(t).agreeAfter(history)
		})
	}
}

func TestEachEditRerunsOnlyWhatItCanAffect(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	if !s.runner.Isolates() {
		t.Skip("the counts are those of a sandbox, where no test sees what another opens")
	}
	clean, _ := s.measure(sense.Incremental, true)
	// Package outside has a test that starts a child, and package early reads at load.
	// So any edit of data reruns their 3 + 1 tests.
	for _, c := range []struct {
		edit      string
		ran       int
		unhealthy string
	}{
		{"prose", 3 + 1, ""},
		{"unrun body", 0, ""},
		{"body that calls", 1, ""},
		{"data of a test", 3 + 1, "suite/outside/TestValue RED"},
		{"data of a child", 3 + 1, "suite/outside/TestChild RED"},
		{"data read at load", 3 + 1, "suite/early/TestEarly RED"},
		{"embedded file", 3 + 2 + 1, "suite/app/TestBanner RED"},
		{"body that pollutes", 5, "suite/core/TestCount RED"},
		{"body run in company", 3, "suite/warm/TestGet RED"},
		{"package with no tests", 0, "suite/app/TestTotal BROKEN"},
	} {
		s.apply(c.edit)
		seen, m := s.measure(sense.Incremental, true)
		if !strings.Contains(seen, c.unhealthy) || c.unhealthy == "" && m.Vector.Regressed+m.Vector.Broken > 0 || m.Work.Ran != c.ran {
			t.Errorf("%s: %+v, want %d to run and %q in\n%s", c.edit, m.Work, c.ran, c.unhealthy, seen)
		}
		s.apply(c.edit)
		if seen, _ := s.measure(sense.Incremental, true); seen != clean {
			t.Errorf("%s, undone, gives\n%s\nwant\n%s", c.edit, seen, clean)
		}
	}
	if _, m := s.measure(sense.Incremental, true); m.Work.Ran+m.Work.Built > 0 {
		t.Errorf("with nothing changed: %+v", m.Work)
	}
}

func TestPooledTestsAgreeWithFresh(t *testing.T) {
	t.Parallel()
	newSubject(t).agreeAfter([][]string{
		{"pooled body that calls"}, {"pooled body that skips"}, {"pooled body that skips"}, {"pooled body"}, {"pooled body", "pooled body that calls"},
	})
}

func TestWaryAgreesWithFresh(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	for i, name := range []string{"prose", "body that calls", "body that pollutes"} {
		s.apply(name)
		wary, _ := s.measure(sense.Wary, i == 2)
		if fresh, _ := s.measure(sense.Fresh, i == 2); wary != fresh {
			t.Fatalf("after %q, wary gives\n%s\nand fresh gives\n%s", name, wary, fresh)
		}
	}
}

func TestSlowTestsAreSkippedOnlyWhileTheirVariablesAreUntouched(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	if !s.runner.Isolates() {
		t.Skip("slow tests are skipped only in a sandbox")
	}
	// The first measurement finds them, and the second watches what they do alone.
	s.measure(sense.Incremental, false)
	s.apply("beside slow tests")
	clean, _ := s.measure(sense.Incremental, false)
	s.apply("beside slow tests")
	// What a closure holds cannot be seen, so of three slow tests in six, two are skipped.
	if seen, m := s.measure(sense.Incremental, false); seen != clean || m.Work.Ran != 4 {
		t.Errorf("%+v, want 4 to run, and\n%s\nto be\n%s", m.Work, seen, clean)
	}
	for _, c := range [][2]string{
		{"slow body", "TestFirst"}, {"write to a closure", "TestClosure"}, {"write by an alias", "TestFirst"}, {"slow body that writes", "TestAfter"},
	} {
		s.apply(c[0])
		if seen, m := s.measure(sense.Incremental, false); !strings.Contains(seen, "suite/slow/"+c[1]+" RED") || m.Vector.Regressed != 1 {
			t.Errorf("%s: want %s alone to be RED in\n%s", c[0], c[1], seen)
		}
		s.apply(c[0])
		if seen, _ := s.measure(sense.Incremental, false); seen != clean {
			t.Errorf("%s, undone, gives\n%s\nwant\n%s", c[0], seen, clean)
		}
	}
}

func TestSkippingSlowTestsAgreesWithFresh(t *testing.T) {
	t.Parallel()
	s := subjectOf(t, "testdata/slow.txtar")
	dirs := []string{"guarded", "pooled", "shadowed", "waits", "zone"}
	for range 2 { // so that slow tests are found, and then watched alone
		s.measure(sense.Incremental, false)
		for _, dir := range dirs {
			s.swap(edit{dir + "/code.go", "// before", "// after"})
		}
	}
	s.swap(edit{"fixture/code.go", "_ = stock", "stock = 0"})
	s.swap(edit{"zone/code.go", "_ = time.UTC", `time.Local = time.FixedZone("far", 7)`})
	incremental, m := s.measure(sense.Incremental, true)
	if fresh, _ := s.measure(sense.Fresh, true); incremental != fresh || m.Vector.Regressed != 2 || m.Vector.Broken != 0 {
		t.Errorf("want two to be RED; incremental gives\n%s\nand fresh gives\n%s", incremental, fresh)
	}
	if s.runner.Isolates() && m.Work.Reused != 2 {
		t.Errorf("%+v, want the slow tests of guarded and pooled to be skipped", m.Work)
	}
}
