package sense_test

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense"
)

// compiledSince returns the files of the go command's cache that hold the code of a package with this string in it.
func compiledSince(start time.Time, mark string) []string {
	cache := strings.TrimSpace(string(lo.Must(exec.Command("go", "env", "GOCACHE").Output())))
	return lo.Filter(lo.Must(filepath.Glob(filepath.Join(cache, "*", "*-d"))), func(name string, _ int) bool {
		if info, err := os.Stat(name); err != nil || info.ModTime().Before(start) || info.Size() > 1<<20 {
			return false
		}
		content, _ := os.ReadFile(name)
		return bytes.HasPrefix(content, []byte("!<arch>\n_go_.o")) && bytes.Contains(content, []byte(mark))
	})
}

func TestImportersAreCompiledAgainOnlyForWhatTheyRead(t *testing.T) {
	t.Parallel()
	s, start, mark := subjectOf(t, "testdata/layers.txtar"), time.Now().Add(-time.Second), rand.Text()
	s.swap(edit{"top/top.go", "unmarked", mark})
	s.measure(sense.Incremental, false)
	compiled := compiledSince(start, mark)
	if len(compiled) == 0 {
		t.Fatal("the code of top is not kept apart")
	}
	expect := func(e edit, again bool, red ...string) {
		t.Helper()
		s.swap(e)
		seen, m := s.measure(sense.Incremental, false)
		if m.Vector.Regressed != len(red) || m.Vector.Broken != 0 || !lo.EveryBy(red, func(name string) bool { return strings.Contains(seen, name+" RED") }) {
			t.Errorf("%q: want %q to be RED in\n%s", e.b, red, seen)
		}
		before := len(compiled)
		if compiled = compiledSince(start, mark); again != (len(compiled) > before) {
			t.Errorf("%q: top's %d archives became %d", e.b, before, len(compiled))
		}
	}
	wrong := edit{"low/low.go", "return *p // looked", "return -*p // wrong"}
	expect(wrong, false, "TestShow")
	expect(wrong, false)
	// With its old code, top would leave a pointer to its stack in Kept.
	expect(edit{"low/low.go", "return *p // looked", "Kept = p; return *p // kept"}, true)
	expect(edit{"low/low.go", "return v + v // twice", "return v // once"}, true, "TestShow")
	expect(edit{"low/low.go", "return v // once", "\nreturn v + v // lower"}, true, "TestLine")

	for _, name := range compiled {
		lo.Must0(os.Remove(name))
	}
	expect(edit{"low/low.go", "return *p // kept", "return *p + 1 // more"}, false, "TestShow", "TestLine")
	expect(edit{"low/low.go", "return *p + 1 // more", "return *p + 0 // less"}, true, "TestLine")
}

func TestBuildErrorsAreThoseOfTheSource(t *testing.T) {
	t.Parallel()
	s := subjectOf(t, "testdata/layers.txtar")
	for want, e := range map[string]edit{
		"cannot infer T (declared at ./low/low.go)": {"top/top.go", "low.Twice(n)", "low.Twice(nil)"},
		"relocation target lost.look not defined": {
			"low/low.go", "var Kept *int\n\nfunc Look(p *int) int {",
			"import _ \"unsafe\"\nvar Kept *int\n//go:linkname look lost.look\nfunc look()\nfunc Look(p *int) int { look()",
		},
	} {
		s.swap(e)
		if _, m := s.measure(sense.Incremental, false); !lo.SomeBy(m.Results, func(r *sense.Result) bool { return strings.Contains(r.Output, want) }) {
			t.Errorf("want %q in %q", want, m.Results[0].Output)
		}
		s.swap(edit{e.file, e.b, e.a})
	}
}

func TestATestThatAsksWhereAFunctionStartsIsTracedToItsEnd(t *testing.T) {
	t.Parallel()
	s := subjectOf(t, "testdata/layers.txtar")
	s.swap(edit{"top/top_test.go", `"testing"`, `"reflect"; "runtime"; "testing"`})
	s.swap(edit{"top/top_test.go", "if low.Line() != 16 {", `pc := reflect.ValueOf(low.Line).Pointer()
	if _, first := runtime.FuncForPC(pc).FileLine(pc); first != 15 || low.Line() != 16 {`})
	if seen, m := s.measure(sense.Incremental, false); m.Vector.Regressed+m.Vector.Broken+m.Vector.Uncovered != 0 {
		t.Error(seen)
	}
}
