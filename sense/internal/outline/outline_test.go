package outline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/tools/txtar"

	"github.com/recurve-go/recurve/sense/internal/outline"
)

func sources() []txtar.File { return lo.Must(txtar.ParseFile("testdata/sources.txtar")).Files }

func TestFunctions(t *testing.T) {
	for pair := range slices.Chunk(sources(), 2) {
		for _, end := range []string{"\n", "\r\n"} {
			var got strings.Builder
			for _, d := range outline.Read(pair[0].Name, strings.ReplaceAll(string(pair[0].Data), "\n", end)).Functions {
				fmt.Fprintf(&got, "%s.%s %d-%d%s\n", d.Owner, d.Name, d.Top, d.End, lo.Ternary(d.Test, " test", ""))
			}
			if got.String() != string(pair[1].Data) {
				t.Errorf("%s with %q:\n%swant:\n%s", pair[0].Name, end, &got, pair[1].Data)
			}
		}
	}
}

func TestHash(t *testing.T) {
	hash := func(name, text string) string { return outline.Read(name, text).Hash(1, 99) }
	for _, c := range []struct {
		name, a, b string
		same       bool
	}{
		{"a.c", "int f() { return 1; }", "// one\r\nint f()\r\n{\r\n\treturn /* it */ 1;\r\n}", true},
		{"a.c", `f("a b");`, `f("ab");`, false},
		{"a.c", `f("// a");`, `f("// b");`, false},
		{"a.c", "#if A\nf();", "#if B\nf();", false},
		{"a.py", "if a:\n  b()\n  c()", "if a:  # why\n\n  b( )\n  c()", true},
		{"a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", false},
	} {
		if same := hash(c.name, c.a) == hash(c.name, c.b); same != c.same {
			t.Errorf("%q and %q: the hashes are the same: %v", c.a, c.b, same)
		}
	}
	if got := hash("a.c", "int f() { return 1; }"); got != "5b5f72ec790e" {
		t.Errorf("the hash is %s, so stored deferrals would lapse", got)
	}
}

func TestInert(t *testing.T) {
	for text, want := range map[[2]string]bool{
		{"a.h", "struct a { int b; };"}: true, {"a.py", "# nothing"}: true,
		{"a.c", "int f() {"}: false, {"a.js", "run()"}: false, {"a.lua", "run()"}: false,
	} {
		if got := outline.Read(text[0], text[1]).Inert; got != want {
			t.Errorf("%q is inert: %v", text, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for pair := range slices.Chunk(sources(), 2) {
		f.Add(pair[0].Name, string(pair[0].Data))
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file := outline.Read(name, text)
		for _, d := range file.Functions {
			if lines := []int{1, d.Top, d.Start, d.Open, d.End, file.Lines()}; !slices.IsSorted(lines) {
				t.Errorf("%+v lies outside itself or its %d lines", d, file.Lines())
			}
		}
	})
}
