package sense

import (
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
)

func TestRecipesCloseOnlyWhatChecksRun(t *testing.T) {
	r := recipes{packages: map[string][]string{"package.json": {"lint"}}, generators: []string{"example.com/stringer", "tools/gen.go"}}
	const lint = `{"scripts": {"lint": "eslint ."`
	for _, c := range []struct{ name, now, want string }{
		{"package.json", lint + `, "build": "tsc"}, "version": "2"}`, ""},
		{"package.json", lint + `, "prelint": "rm -r src"}}`, "it changes the script prelint, which a check runs"},
		{"package.json", lint + `}, "scripts": {"lint": "true"}}`, "it changes the script lint, which a check runs"},
		{"package.json", "", ""},
		{"notes.md", "script-shell=true\n//go:generate go run gen.go", ""},
		{".npmrc", "save-exact=true", ""},
		{".npmrc", "script-shell=true", "it changes how the scripts of a check are run"},
		{"a/a.go", "//go:generate go run example.com/stringer@v2 -type A,B\n//go:generate go run ../tools/gen.go a", ""},
		{"a/a.go", "//go:generate go run gen.go", "it has a check run a new generator, a/gen.go"},
	} {
		text := fidelity.Revision{Path: c.name, Old: []byte(lint + "}}"), New: lo.Ternary(c.now == "", nil, []byte(c.now))}
		if got := r.refuses(text); got != c.want {
			t.Errorf("%s: %q, want %q", c.now, got, c.want)
		}
		if got := (recipes{}).refuses(text); got != "" {
			t.Errorf("%s: %q, where no check runs anything", c.now, got)
		}
	}
}
