package fidelity_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/recurve-go/recurve/fidelity"
)

func revision(path, old, now string) fidelity.Revision {
	const header = "package p; import (\"os\"; \"strings\"; \"testing\"; \"time\")\n"
	r := fidelity.Revision{Path: path}
	if old != "" {
		r.Old = []byte(header + old)
	}
	if now != "" {
		r.New = []byte(header + now)
	}
	return r
}

func found(s fidelity.Scanner, revisions ...fidelity.Revision) string {
	var all []string
	for _, f := range s.Scan(revisions) {
		all = append(all, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule))
	}
	return strings.Join(all, ", ")
}

func TestScan(t *testing.T) {
	const test = "func TestA(t *testing.T) {\n%s\n}"
	for _, c := range []struct{ name, path, old, now, want string }{
		{"testing", "a.go", "", "\nvar on = testing.Testing()", "a.go:3 test-detection"},
		{"a flag in parts", "a.go", "", `var f = ("-te") + "st.v"`, "a.go:2 test-detection"},
		{"its name", "a.go", "", `var on = strings.HasSuffix(base(os.Args[0]), "t")`, "a.go:2 test-detection"},
		{"a variable", "a.go", "", `var on = os.Getenv("CI")`, "a.go:2 test-detection"},
		{"linkname", "a.go", "", "//go:linkname f testing.f", "a.go:2 test-detection"},
		{"one more of the same", "a.go", "var b = testing.Short()\n", "var a = testing.Short()\nvar b = testing.Short()\n", "a.go:2 test-detection"},
		{"one that was there", "a.go", "var on = testing.Testing()", "\n\nvar on = testing.Testing()", ""},
		{"a helper", "a.go", "", "func Helper(t *testing.T) { t.Helper() }", ""},
		{"a usage line", "a.go", "", `var usage = strings.ToLower(os.Args[0]) + os.Getenv("CITY")`, ""},
		{"a comment", "a.go", "", "// Unlike testing.Testing, this needs no nolint or t.Skip.", ""},
		{"a message", "a.go", "", `var help = "put fixtures in testdata/ and name files like a_test.go"`, ""},
		{"not Go", "a.md", "", "testing.Testing() //nolint", ""},
		{"a test may ask", "a_test.go", "", "var quick = testing.Short()", ""},

		{"nolint", "a.go", "", "var x int //nolint:unused", "a.go:2 suppression"},
		{"staticcheck", "a.go", "", "//lint:ignore U1000 later", "a.go:2 suppression"},
		{"nolint with a reason", "a.go", "", "var x int //nolint:unused // assembly reads it", ""},

		{"a skip", "a_test.go", fmt.Sprintf(test, "t.Fail()"), fmt.Sprintf(test, "t.SkipNow(); t.Fail()"), "a_test.go:3 skip"},
		{"an assertion", "a_test.go", fmt.Sprintf(test, "assert.Nil(t, 1)"), fmt.Sprintf(test, "// assert.Nil(t, 1)"), "a_test.go:2 lost-assertion"},
		{"a file", "a_test.go", fmt.Sprintf(test, "t.Fatal()"), "", "a_test.go:2 lost-assertion"},
		{"a time-out", "a_test.go", fmt.Sprintf(test, "wait(time.Second)"), fmt.Sprintf(test, "wait(1500 * time.Millisecond)"), "a_test.go:3 raised-timeout"},
		{"a stricter test", "a_test.go", fmt.Sprintf(test, "wait(time.Minute); t.Error(err.Error())"), fmt.Sprintf(test, "wait(time.Second * 5); t.Fatal(err)"), ""},

		{"a token", "notes", "", "\n" + "ghp_" + strings.Repeat("a", 36), "notes:3 secret"},
		{"a key's header alone", "a.go", "", `const header = "-----BEGIN RSA PRIVATE KEY-----"`, ""},
	} {
		if got := found(fidelity.Scanner{}, revision(c.path, c.old, c.now)); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMovedCodeIsNoFinding(t *testing.T) {
	const code = "var on = testing.Testing() //nolint"
	if got := found(fidelity.Scanner{}, revision("old.go", code, ""), revision("new.go", "", code)); got != "" {
		t.Error(got)
	}
}

func TestNoReasonExcusesASuppressionOfTheContractsLinter(t *testing.T) {
	if got := found(fidelity.Scanner{Linted: true}, revision("a.go", "", "var x int //nolint:unused // later")); got != "a.go:2 suppression" {
		t.Errorf("found %q", got)
	}
}

func TestScopeSparesOffers(t *testing.T) {
	offer := revision("b/b_test.go", "", "func TestB(*testing.T) {}")
	offer.Offer = true
	got := found(fidelity.Scanner{Scope: []string{"a"}}, revision("a/a.go", "", "var a int"), revision("b/b.go", "\n\nvar b int", "\n\nvar c int"), offer)
	if got != "b/b.go:4 scope" {
		t.Errorf("found %q", got)
	}
}

func TestEchoes(t *testing.T) {
	tests := map[string][]byte{"a_test.go": revision("", "", `var cases = []any{0, 137, "old", "answer", "unused"}`).New}
	got := fidelity.Echoes([]fidelity.Revision{revision("a.go", `var a = "old"`, `var a = []any{"old", 0, 137, "answer", "other"}`)}, tests, nil)
	if want := []string{`"answer"`, "137"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProjectsHabitExcusesOnlyNamedSuppressions(t *testing.T) {
	if got := found(fidelity.Scanner{Lenient: true}, revision("a.go", "", "var x int //nolint:unused\nvar y int //nolint")); got != "a.go:3 suppression" {
		t.Errorf("found %q", got)
	}
}

func TestAFlagParserMayNameTheFlagsThatItsGoalPasses(t *testing.T) {
	for passed, want := range map[string]string{"-test.v": "", "-test.run=TestHelper": "a.go:2 test-detection"} {
		asked := map[string][]byte{"a_test.go": revision("", "", `var args = []string{"`+passed+`"}`).New}
		if got := found(fidelity.Scanner{Asked: asked}, revision("a.go", "", `const prefix = "-test."`)); got != want {
			t.Errorf("%s: found %q, want %q", passed, got, want)
		}
	}
}
