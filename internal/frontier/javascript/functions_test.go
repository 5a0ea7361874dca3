package javascript_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/javascript"
)

func same(t *testing.T, got []string, want string) {
	t.Helper()
	if text := strings.Join(got, "\n"); text != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant\n%s", text, strings.TrimSpace(want))
	}
}

func describe(functions []javascript.Function) []string {
	return lo.Map(functions, func(f javascript.Function, _ int) string {
		return fmt.Sprintf("%d %s %d%s", f.Line, f.Name, f.Branches, lo.Ternary(f.Exported, " exported", ""))
	})
}

var awkward = lo.Must(os.ReadFile("testdata/awkward.tsx"))

func TestFunctions(t *testing.T) {
	same(t, describe(functions("a.tsx", awkward)), `
5 plain 2 exported
11 overloaded 0 exported
13 concise 0
13 curried 0
20 default.count 0 exported
21 default.count= 0 exported
22 default.[Symbol.asyncIterator] 0 exported
23 default.#hidden 0
24 default.handle 0 exported
29 Service.constructor 0 exported
30 Service.find 0 exported
33 View 0 exported
35 factory 0 exported
36 factory.inner 0
37 factory.method 0
40 table.add 0 exported
40 table.nested.sub 0 exported
45 inside 0
49 wrapped 0
50 Old.method 0
53 app.get("/users") 0
54 app.get("/users") 0`)
}

func TestCommonJSExports(t *testing.T) {
	same(t, describe(functions("a.cjs", []byte(`function a() { return 1 }
function b() { return 2 }
module.exports = { a, c() { return 3 } }
exports.d = () => 4
return`))), "1 a 0 exported\n2 b 0\n3 c 0 exported\n4 d 0 exported")
}

func TestASyntaxErrorNamesItsLine(t *testing.T) {
	if _, err := javascript.Read("a.ts", []byte("\nfunction (")); err == nil || !strings.HasPrefix(err.Error(), "a.ts:2: ") {
		t.Errorf("the error is %v", err)
	}
}

func functions(name string, content []byte) []javascript.Function {
	return lo.Must(javascript.Read(name, content)).Functions()
}

func body(source string) string { return functions("a.tsx", []byte(source))[0].Body }

// Deferrals store these hashes, so a release that changes one makes them lapse.
func TestHashesAreStable(t *testing.T) {
	same(t, lo.Map(functions("a.tsx", awkward)[:4], func(f javascript.Function, _ int) string { return f.Body }), `
5790059378695f035336
5110b948cb5d81b44012
05296585cf2bb74aed94
c9fb3031c11eddaaf227`)
}

func TestHashesSeeOnlyCode(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"function f() { g('a', [1, 2]); }", "function f() {\n  // why\n  g(\"a\", [\n1,\n2,\n]) /* so */\n}", true},
		{"const f = () => a + b", "const f = () =>\n a +\n b;\nother()", true},
		{"const f = () => <p>a b</p>", "const f = () => <p>\n a\n b\n</p>\nother()", true},
		{"const f = () => g(1), h = 1", "const f = () => g(1), h = 2", true},
		{"const f = () => n++", "const f = () => n--", false},
		{"const f = () => 'a' +\n 'b'", "const f = () => 'a' +\n 'c'", false},
		{"const f = () => a\n .b", "const f = () => a\n .c", false},
		{"const f = () => a ? b : c", "const f = () => a ? b : d", false},
		{"const f = () => `${a} // b`", "const f = () => `${a} // c`", false},
		{"function f() { return 'a b' }", "function f() { return 'a  b' }", false},
		{"function f() { return /[//]a/ }", "function f() { return /[//]b/ }", false},
		{"function f() { return <p>// a</p> }", "function f() { return <p>// b</p> }", false},
	} {
		if got := body(c.a) == body(c.b); got != c.same {
			t.Errorf("%q and %q hash alike: %v", c.a, c.b, got)
		}
	}
}

func TestProbesAndGutsKeepTheFileWhole(t *testing.T) {
	places := func(content []byte) []string {
		return lo.Map(functions("a.tsx", content), func(f javascript.Function, _ int) string { return fmt.Sprint(f.Line, f.End, f.Name) })
	}
	for _, f := range functions("a.tsx", awkward) {
		probed := awkward
		for _, edit := range slices.Backward(f.Probe("a.tsx", "7")) {
			probed = slices.Concat(probed[:edit.Start], []byte(edit.Text), probed[edit.End:])
		}
		same(t, places(probed), strings.Join(places(awkward), "\n"))
		for _, edit := range f.Guts("a.tsx") {
			same(t, places(slices.Concat(awkward[:edit.Start], []byte(edit.Text), awkward[edit.End:])), strings.Join(places(awkward), "\n"))
		}
	}
}
