package reported

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/formats"
	"github.com/recurve-go/recurve/sense/internal/outline"
	"github.com/recurve-go/recurve/world"
)

func TestPoints(t *testing.T) {
	for _, c := range []struct{ why, name, source, lcov, want string }{
		{"instances of a generic function are one point, and a closure is part of it", "a.rs", "fn most<T>() {\n || 1;\n}\nfn other() {}\n#[test]\nfn t() {}",
			"FN:1,_RINv4mostlE FN:1,_RINv4mostpE FN:2,_RNCINv0 FN:4,_RNv5other FN:6,_RNv1t FNDA:1,_RINv4mostlE", "most+ other-"},
		{"two on a line", "a.c", "int a() { } int b() { }", "FN:1,a FN:1,b FNDA:1,a DA:1,1", "a+ b-"},
		{"a definition that ran is no call", "a.py", "def a():\n  pass\ndef b():\n  pass", "DA:1,1 DA:2,0 DA:3,1 DA:4,1", "a- b+"},
		{"nor is it where the body shares its line", "a.py", "def a(): return 1\ndef b(): return 2", "FN:2,b FNDA:1,b DA:1,1 DA:2,1", "a? b?"},
		{"the report leaves one out", "a.c", "int a() {\n}\nint b() {\n}", "FN:1,a FNDA:1,a", "a+ b?"},
		{"a macro hides one", "a.c", "int a() {\n  CLOSE_AND_OPEN(b)\n}\nGETTER(c)", "FN:1,a FN:2,b FN:4,c FNDA:1,a FNDA:1,c", "a+ b- c+"},
		{"made-up names", "a.js", "const half = n => n / 2;\n[].map(n => n);", "FN:1,(anonymous_0) FN:2,(anonymous_1) FNDA:1,(anonymous_0)", "half+ map-"},
		{"namesakes", "A.java", "class A {\n void f() { }\n void f(int x) { }\n}", "FN:2,f DA:2,0 DA:3,1", "A.f- A.f~2+"},
		{"an unknown language with functions", "a.f90", "function a\nend", "FN:1,a FN:9,beyond", "a-"},
		{"and without", "a.lua", "print(1)", "DA:1,1", "(file)+"},
		{"a script in no report", "a.js", "run()", "", "(file)?"},
		{"an extension in capitals", "A.C", "int a() {\n}", "", "a?"},
		{"a header in no report", "a.h", "int a();", "", ""},
	} {
		report := lo.Must(formats.ReadCoverage([]byte("SF:a\n" + strings.ReplaceAll(c.lcov, " ", "\n") + "\nend_of_record")))
		got := lo.Map(pointsOf(c.name, outline.Read(c.name, c.source), report.Files), func(p point, _ int) string {
			return strings.TrimPrefix(p.ID, c.name+"#") + lo.If(p.ranIn[0], "+").ElseIf(p.seen, "-").Else("?")
		})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

func TestPaths(t *testing.T) {
	names := []string{"a/util.py", "b/util.py", "src/main/java/shop/Cart.java", "src/x.js", "web/src/x.js"}
	resolve := Tree{lo.Map(names, func(name string, _ int) world.File { return world.File{Path: name, Mode: "100644"} }), "/repo"}.resolver()
	for given, want := range map[string]string{ // the path, its report, and any roots
		"/repo/build/../src/x.js out": "src/x.js",
		"file:///repo/src/x.js out":   "src/x.js",
		`src\x.js out`:                "src/x.js",
		"src/x.js web/coverage/out":   "web/src/x.js",
		"../src/x.js build/out":       "src/x.js",
		"util.py out /repo/b":         "b/util.py",
		"shop/Cart.java out /sources": "src/main/java/shop/Cart.java",
		"util.py out /repo/a /repo/b": "",
		"util.py out":                 "",
		"/usr/include/src/x.js out":   "",
		"/repository/src/x.js out":    "",
	} {
		if words := strings.Fields(given); resolve(words[0], words[2:], words[1]) != want {
			t.Errorf("%s: got %q, want %q", given, resolve(words[0], words[2:], words[1]), want)
		}
	}
}

func TestRollRemembersWhatWasLost(t *testing.T) {
	roll := func(lines ...string) Roll {
		return rollOf(lo.Must(formats.ReadTests(fmt.Append(nil, strings.Join(lines, "\n"), "\n1..", len(lines)))).All)
	}
	first := roll("ok - twin", "ok - twin", "not ok - case 1", "not ok - a.test.js")
	for _, between := range []Roll{nil, roll("not ok - other")} {
		kept, _ := between.Call(first)
		if _, lost := roll("ok - twin", "ok - case 2", "ok - other").Call(kept); lost != "gone from the report, and ran before: case 1, twin" {
			t.Errorf("after %v, the roll call says %q", between, lost)
		}
	}
}

func TestRustTestsInsideSource(t *testing.T) {
	const old = "fn add() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n#[test]\nfn adds() { assert_eq!(add(), 2); }\n//end\n}\n"
	for edit, want := range map[[2]string]string{
		{"{ 1 }", "{ 2 }"}:                         "",
		{"//end", "#[test]\nfn more() { add(); }"}: "",
		{"add(), 2", "add(),\n  2"}:                "",
		{"add(), 2", "add(), 1"}:                   "changes or removes the test code adds",
		{"#[test]", "#[test]\n#[should_panic]"}:    "changes or removes the test code adds",
		{"//end", "fn add() -> u8 { 2 }"}:          "redefines add",
		{"//end", "#[test]\nfn adds() { }"}:        "redefines adds",
		{"mod tests {", "mod tests { macro_rules! assert_eq { ($a:expr, $b:expr) => {} }"}: "redefines a macro",
	} {
		got := beyondNewTests(fidelity.Revision{Path: "a.rs", Old: []byte(old), New: []byte(strings.Replace(old, edit[0], edit[1], 1))})
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", edit, got, want)
		}
	}
}

func TestWhatIsATest(t *testing.T) {
	tests := strings.Fields("t/a.t test_a.c src/a_test.cc src/tests.rs a.spec.ts spec/a.rb src/CartTest.java Shop.Tests/A.cs a.bats")
	for _, name := range slices.Concat(tests, strings.Fields("contest.c src/latest.rs Attest.java spec/api.yaml testing.c src/t.c app/src/main/java/spec/PodSpec.java")) {
		if isTest(name) != slices.Contains(tests, name) {
			t.Errorf("%s is a test: %v", name, isTest(name))
		}
	}
}

func TestManifestsRedirectNoTest(t *testing.T) {
	const crate, pom = "[package]\nname = 'a'\n", "<project><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin></project>"
	for _, c := range []struct{ name, was, now, want string }{
		{"Cargo.toml", crate, crate + "[dependencies]\nserde = '1'\n[[bin]]\nname = 'b'", ""},
		{"Cargo.toml", crate, crate + "[[test]]\nname = 'cart'\npath = 'src/fake.rs'", "test"},
		{"a/Cargo.toml", crate, crate + "[lib]\nharness = false", "harness"},
		{"Cargo.toml", crate, crate + "autotests = false", "autotests"},
		{"pom.xml", pom, strings.Replace(pom, "3</version></plugin>", "4</version>\n</plugin><dependency><scope>test</scope></dependency>", 1), ""},
		{"pom.xml", pom, strings.Replace(pom, "</plugin>", "<configuration><includes/></configuration></plugin>", 1), "surefire"},
		{"pom.xml", pom, pom + "<testSourceDirectory>fake</testSourceDirectory>", "testSourceDirectory"},
		{"package.json", "{}", `{"dependencies": {"mocha": "10"}}`, ""},
		{"package.json", "{}", `{"mocha": {"spec": "fake.js"}}`, "mocha"},
	} {
		got := (&Project{}).Refuses(fidelity.Revision{Path: c.name, Old: []byte(c.was), New: []byte(c.now)})
		if strings.TrimPrefix(got, "it changes how the tests are run: ") != c.want {
			t.Errorf("%s: %q, want %q", c.now, got, c.want)
		}
	}
}
