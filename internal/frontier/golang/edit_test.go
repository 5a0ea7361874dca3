package golang

import (
	"strings"
	"testing"
)

const tests = `package p

import (
	"os"
	str "strings" // stays
	_ "embed"
)

import "gopkg.in/yaml.v3"

// TestA goes.
func TestA() {
	os.Exit(yaml.X, str.A)
}

//go:embed x
var x string

// TestA stays.
func (T) TestA() { str.B() }
`

func TestBlank(t *testing.T) {
	got, names := Blank([]byte(tests), []Position{{4, 2}, {13, 2}, {16, 1}, {20, 20}, {1, 1}})
	equal(t, names, []string{"", "TestA", "", "T.TestA", ""})
	equal(t, strings.Join(strings.Fields(string(got)), " "), `package p import ( str "strings" // stays _ "embed" ) import "gopkg.in/yaml.v3"`)
	equal(t, []int{len(got), strings.Count(string(got), "\n")}, []int{len(tests), strings.Count(tests, "\n")})

	got, names = Blank([]byte("package p\nfunc {"), []Position{{2, 6}})
	equal(t, got, nil)
	equal(t, names, []string{""})
}

func TestRemove(t *testing.T) {
	got, err := Remove([]byte(tests), []string{"TestA", "TestAbsent"})
	equal(t, err, nil)
	equal(t, string(got), `package p

import (
	_ "embed"
	str "strings" // stays
)

//go:embed x
var x string

// TestA stays.
func (T) TestA() { str.B() }
`)
	for _, damaged := range []string{"", "func F() {}", "package p\nfunc {"} {
		if _, err := Remove([]byte(damaged), nil); err == nil {
			t.Errorf("%q is accepted", damaged)
		}
	}
}

func TestRemoveSeesThroughShadowing(t *testing.T) {
	got, err := Remove([]byte("package p\n\nimport \"net/url\"\n\nfunc A() { url.Parse() }\n\nfunc B(url T) { url.Get() }\n"), []string{"A"})
	equal(t, err, nil)
	equal(t, string(got), "package p\n\nfunc B(url T) { url.Get() }\n")
}
