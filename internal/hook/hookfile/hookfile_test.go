package hookfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/seeded"
)

// saved draws settings as people save them. strict means plain JSON, which is all that some agents read.
func saved(t *rapid.T) (settings string, strict bool) {
	strict = rapid.Bool().Draw(t, "strict")
	gap := func() string {
		return rapid.SampledFrom(append([]string{"", " ", "\n", "\n\t"}, lo.Ternary(strict, nil, []string{" // mine\n", "/* mine */"})...)).Draw(t, "gap")
	}
	list := func(open, end string, items ...string) string {
		items = lo.FilterMap(items, func(item string, _ int) (string, bool) { return gap() + item, rapid.Bool().Draw(t, "has") })
		return open + strings.Join(items, ",") + gap() + end
	}
	group := `{"hooks":` + list("[", "]", `{"command":"mine"}`) + "}"
	settings = list("{", "}", `"env": {"A": "mine\u00e9", "n": 1.50}`, `"hooks":`+gap()+list("{", "}", `"Stop":`+list("[", "]", group, group), `"Other":[]`), `"z":null`) + gap()
	settings = strings.ReplaceAll(settings, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end"))
	return rapid.SampledFrom([]string{"", bom}).Draw(t, "bom") + settings, strict
}

func TestSettingsKeepWhatIsTheUsers(t *testing.T) {
	entries := protocol.Agents[0].Entries()
	seeded.Check(t, func(t *rapid.T) {
		before, strict := saved(t)
		valid := func(s string) gjson.Result {
			s = strings.TrimPrefix(s, bom)
			plain, err := hujson.Standardize([]byte(s))
			if err != nil || strict && !gjson.Valid(s) || strings.Count(s, "mine") != strings.Count(before, "mine") {
				t.Fatalf("%q has become %q (%v)", before, s, err)
			}
			return gjson.ParseBytes(plain)
		}
		installed := lo.Must(addHooks(before, entries))
		if last := valid(installed).Get("hooks.Stop.@reverse.0.hooks.0.command").String(); last != entries[2].Command {
			t.Fatalf("the last stop hook of %q is %q", installed, last)
		}
		rest := installed
		for _, b := range []byte(before) {
			var found bool
			if _, rest, found = strings.Cut(rest, string([]byte{b})); !found {
				t.Fatalf("%q lacks bytes of %q", installed, before)
			}
		}
		if again := lo.Must(addHooks(installed, entries)); again != installed {
			t.Fatalf("a second install made %q of %q", again, installed)
		}
		if removed := lo.Must(removeHooks(installed)); strings.Contains(valid(removed).Raw, "recurve") {
			t.Fatalf("%q is left", removed)
		}
	})
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	site := Site{Root: t.TempDir(), Notes: t.TempDir()}
	seeded.Check(t, func(t *rapid.T) {
		settings, _ := saved(t)
		files := map[string]string{protocol.Agents[0].Settings: settings, "AGENTS.md": rapid.SampledFrom([]string{"", "a", "a\n", "a\r\n\r\n", section.begin}).Draw(t, "guide")}
		for name, content := range files {
			lo.Must0(os.MkdirAll(filepath.Dir(filepath.Join(site.Root, name)), 0o755))
			lo.Must0(os.WriteFile(filepath.Join(site.Root, name), []byte(content), 0o644))
		}
		for _, install := range []bool{true, true, false} {
			plan := Plan{Site: site, Install: install}
			lo.Must0(plan.Agents(protocol.Agents[:1]))
			lo.Must(plan.Apply())
		}
		for name, want := range files {
			if got, err := os.ReadFile(filepath.Join(site.Root, name)); err != nil || string(got) != want {
				t.Fatalf("%s is %q (%v), want %q", name, got, err, want)
			}
		}
	})
}
