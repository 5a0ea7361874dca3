package claims_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"

	"github.com/recurve-go/recurve/claims"
)

const (
	suite    = ".recurve/claims/s/claims.yaml"
	settings = claims.SettingsFile
	claim    = "claims:\n  - id: a\n    says: s\n    run: x\n" // the next line is the fifth
)

// with returns the smallest valid contract, plus pairs of name and content.
func with(pairs ...string) claims.Files {
	files := claims.Files{settings: []byte("version: 1\n")}
	for _, pair := range lo.Chunk(pairs, 2) {
		files[pair[0]] = []byte(pair[1])
	}
	return files
}

func load(t *testing.T, files claims.Files) *claims.Contract {
	t.Helper()
	c, err := claims.Load(files)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal(t interface{ Errorf(string, ...any) }, got, want any) {
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// stored reads a contract as users have it on disk. It must go on opening.
func stored() claims.Files {
	files, dir := claims.Files{}, os.DirFS("testdata/v1")
	lo.Must0(fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[claims.Dir+"/"+name], err = fs.ReadFile(dir, name)
		}
		return err
	}))
	return files
}

func TestEveryKey(t *testing.T) {
	c, want := load(t, stored()), claims.DefaultSettings()
	want.Version, want.Setup, want.NewCode = 1, "npm ci", claims.NewCodePinned
	want.Agents = claims.Agents{Builder: "./build", Author: "./write", Adversary: "./attack"}
	want.Env = map[string]string{"GOFLAGS": "-tags=integration"}
	want.Carry, want.Protect, want.Unprotect = []string{"node_modules"}, []string{"deploy/**"}, []string{"Makefile"}
	want.Limits = claims.Limits{Cycles: 5, Hours: 1.5, Dollars: 20, Tokens: want.Limits.Tokens, Patience: 3, Turn: claims.Duration(20 * time.Minute), Attacks: 1}
	equal(t, c.Settings, want)
	equal(t, lo.Map(c.Claims, func(c claims.Claim, _ int) string { return fmt.Sprint(c.ID, " ", c.Kind, " ", c.Line, " ", c.Check()) }),
		[]string{"LIM-1 goal 18 test: ./limiter TestOverLimit", "LIM-2 never 2 probe: probes/isolation.sh", "vet guard 21 run: go vet ./..."})
	equal(t, c.Claims[1], claims.Claim{
		ID: "LIM-2", Kind: claims.Never, Says: "One client never uses up another's allowance.", Probe: "probes/isolation.sh",
		Needs: []string{"LIM-1"}, Weight: 3, Optional: true, Timeout: claims.Duration(30 * time.Second), Scope: []string{"limiter/**"},
		See: []string{"limiter/limiter.go"}, Asserts: []string{"A1"}, Owner: "ana", Inputs: []string{"**/*.go"}, Network: true,
		Traps: []string{"probes/isolation.sh"}, OracleWaiver: "needs Redis", File: claims.SuiteFile("limiter"), Line: 2,
	})
	equal(t, c.Claims[1].TrapDir(), ".recurve/claims/limiter/probes/isolation.trap")
	equal(t, c.Deferrals, claims.Deferrals{"limiter/limiter.go#Limiter.Reset": {Body: "0123456789abcdef0123", Reason: "uncovered at init"}})
	equal(t, c.Ledger, claims.Ledger{
		Version: 1, Claims: map[string]claims.Entry{"LIM-1": {Closed: true, SeenRed: "on the base", Check: "00112233"}},
		RedGuards: []string{"vet"}, SkippedGuards: []string{"suite/limiter/TestRedis"},
		Captured: []claims.Capture{{Test: "./limiter TestBurst", By: "adversary", SeenRed: "a patch", Trap: "captured/burst.patch"}},
	})
	guard := c.Ledger.Captured[0].Guard()
	equal(t, []string{guard.ID, guard.Path(guard.Traps[0])}, []string{"captured/limiter/TestBurst", claims.CapturedDir + "/burst.patch"})
}

func TestDefaults(t *testing.T) {
	want := claims.DefaultSettings()
	want.Version = 1
	for _, more := range []string{"", "limits:\n", "limits: {}\n", "limits: {cycles: 50}\n", "limits:\n  turn:\n", "agents:\nenv:\ncarry:\n"} {
		equal(t, load(t, with(settings, "version: 1\n"+more)).Settings, want)
	}
	for _, empty := range []string{"", "\n", "# nothing\n", "---\n", "null", "claims:\n", "claims: []", "\uFEFF"} {
		equal(t, len(load(t, with(suite, empty)).Claims), 0)
	}
	if _, err := claims.Load(claims.Files{}); !errors.Is(err, claims.ErrNoContract) {
		t.Errorf("with no files: %v", err)
	}
}

func TestTextThatLooksLikeANumber(t *testing.T) {
	for _, word := range []string{"1.20", "007", "0x1F", "1e3", "1_000", "99999999999999999999999", "True", ".inf"} {
		c := load(t, with(settings, "version: 1\nenv: {V: "+word+"}", suite, claim+"    asserts: ["+word+"]"))
		equal(t, []string{c.Settings.Env["V"], c.Claims[0].Asserts[0]}, []string{word, word})
	}
}

func TestFaults(t *testing.T) {
	const second = "  - id: b\n    says: s\n    run: x\n"
	check := func(text string) string { return "claims:\n  - id: a\n    says: s\n    " + text }
	for _, c := range []struct {
		file, text string
		line       int
		want       string
	}{
		{suite, claim + "    neds: [a]", 5, `unknown key "neds"; did you mean "needs"?`},
		{suite, claim + "    colour: red", 5, "the keys at this level are"},
		{suite, claim + "weight: 1", 5, "check its indentation"},
		{suite, claim + "    run: y", 5, "keep one of the two"},
		{suite, claim + "\n  - {id: A, says: s, run: x}", 6, "first used at " + suite + ":2"},
		{suite, claim + "    needs: [b]\n" + second + "    needs: [a]", 9, "a -> b -> a; remove one"},
		{suite, claim + "    needs: [a]", 5, "a -> a"},
		{suite, claim + "    needs: [B]\n" + second, 5, `did you mean "b"?`},
		{suite, claim + "    needs: [b]\n" + second + "    optional: true", 5, "needs the optional b"},
		{suite, claim + "    needs: b", 5, "write a list"},
		{suite, claim + "    kind: guart", 5, `did you mean "guard"?`},
		{suite, claim + "    weight: heavy", 5, "write a whole number"},
		{suite, claim + "    weight: 1.5", 5, "write a whole number"},
		{suite, claim + "    weight: 99999999999999999999", 5, "write a whole number"},
		{suite, claim + "    optional: maybe", 5, "true or false"},
		{suite, claim + "    owner: [a]", 5, "write text"},
		{suite, claim + "    owner: a: b", 5, "quote text"},
		{suite, claim + "    timeout: 30", 5, "such as 30s"},
		{suite, claim + "    timeout: -1s", 5, "such as 30s"},
		{suite, claim + "    timeout: [1s]", 5, "such as 30s"},
		{suite, claim + "    see:\n      - a\n      - a/../../b", 7, "leaves the repository"},
		{suite, claim + "    see:\n      - a\n      -\n", 7, "empty"},
		{suite, claim + "    scope: [/etc]", 5, "leaves the repository"},
		{suite, claim + "    scope:\n      - **/*.go", 6, "quote text"},
		{suite, claim + "    inputs: ['a\\b']", 5, "separate folders with /"},
		{suite, claim + "    inputs: ['a[']", 5, "not a valid glob"},
		{suite, claim + "    traps: [../../../../x]", 5, "leaves the repository"},
		{suite, claim + "    oracle_waiver: x", 5, "only a probe"},
		{suite, claim + "    test: .", 2, "has 2 checks"},
		{suite, claim + "  -\n" + second, 5, "empty"},
		{suite, claim + "  - just words", 5, "key: value"},
		{suite, claim + "  - *nowhere", 5, "alias"},
		{suite, claim + "---\n" + claim, 6, "remove the ---"},
		{suite, "claims:\n  - id: a/b\n    says: s\n    run: x", 2, "use letters"},
		{suite, "claims:\n  - id: a\n    run: x", 2, "add a sentence"},
		{suite, "claims:\n\t- id: a", 2, "not tabs"},
		{suite, "claims:\n  - id:\u00a0a\n    says: s", 2, "no-break spaces"},
		{suite, "```yaml\n" + claim + "```", 1, "Markdown fence"},
		{suite, "- id: a", 1, "key: value"},
		{suite, check("run: ' '"), 2, "has 0 checks"},
		{suite, check("run: ' '\n    test: ."), 2, "has 2 checks"},
		{suite, check("test: TestX"), 4, "./limiter TestOverLimit"},
		{suite, check("test: ./../x TestX"), 4, "leaves the repository"},
		{suite, check("test: . Test("), 4, "pattern is not valid"},
		{suite, check("probe: crlf.s"), 4, "did you mean"},
		{suite, check("probe: crlf.sh"), 4, "LF line ends"},
		{suite, check("probe: ../../captured/p.sh"), 4, "outside the approval"},
		{settings, "", 1, "add the line `version: 1`"},
		{settings, "\nversion: 2", 2, "upgrade recurve"},
		{settings, "version: 2\nnovelty: 1", 1, "upgrade recurve"},
		{settings, "version: 1\nlimits:\n  cycles: 1\n  patience: 0", 4, "1 or more"},
		{settings, "version: 1\nlimits: {hours: .nan}", 2, "number"},
		{settings, "version: 1\nenv:\n  A: b\n  A-B: c", 4, "underscores"},
		{settings, "version: 1\nenv: [A=b]", 2, "key: value"},
		{settings, "version: 1\ncarry: [~/x]", 2, "leaves the repository"},
		{settings, "version: 1\nnew_code: all", 2, "covered nor pinned"},
		{claims.DeferredFile, "deferred:\n  - points: [a.go#F@1]", 2, "no reason"},
		{claims.DeferredFile, "deferred:\n  - reason: r\n    points:\n      - a.go#F", 4, "recurve defer"},
		{claims.DeferredFile, "deferred:\n  - {reason: r, points: [../a.go#F@1]}", 2, "leaves the repository"},
		{claims.LedgerFile, "version: 1\ncaptured:\n  - test: ./...", 3, "restore the ledger"},
		{".recurve/recurve.yml", "", 1, `did you mean ".recurve/recurve.yaml"?`},
		{".recurve/claims.yaml", "", 1, "claims belong in"},
		{".recurve/claims/s.yaml", "", 1, "claims belong in"},
		{".recurve/claims/s/claims.yml", "", 1, "claims belong in"},
		{".recurve/claims/s/Claims.yaml", "", 1, "claims belong in"},
		{".recurve/claims/team/s/claims.yaml", "", 1, "claims belong in"},
	} {
		_, err := claims.Load(with(".recurve/claims/s/crlf.sh", "exit\r\n", claims.CapturedDir+"/p.sh", "", c.file, c.text))
		if e, ok := errors.AsType[*claims.Error](err); !ok || e.File != c.file || e.Line != c.line || e.Fix == "" || !strings.Contains(e.Error(), c.want) {
			t.Errorf("%q\ngot  %v\nwant %s:%d and %q", c.text, err, c.file, c.line, c.want)
		}
	}
}

func TestFixturesMayBeYAML(t *testing.T) {
	load(t, with(".recurve/claims/s/probes/p.trap/one/claims.yaml", "[", ".recurve/sealed/a/b/claims.yaml", "["))
}

func TestSpellings(t *testing.T) {
	const clean = "claims:\n  - id: a\n    says: Żółć\n    run: x\n    timeout: 5s\n    see: [d]\n" +
		"  - id: b\n    says: Żółć\n    run: y\n    timeout: 5s\n    see: [d]\n"
	const first = "claims:\n  - &a {id: a, says: Żółć, run: x, timeout: 5s, see: [d]}\n"
	utf16 := func(order unicode.Endianness) string {
		return lo.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n")))
	}
	read := func(t *testing.T, text string) []claims.Claim {
		return lo.Map(load(t, with(suite, text)).Claims, func(c claims.Claim, _ int) claims.Claim { c.Line = 0; return c })
	}
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + clean, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(clean, "\n", "\r"),
		"blank lines": strings.ReplaceAll("\n"+clean, "\n", " \n\n"),
		"tabs at end": strings.ReplaceAll(clean, "\n", "\t\n"),
		"comments":    strings.ReplaceAll(clean, "\n", " # why\n# more\n"),
		"markers":     "%YAML 1.2\n---\n" + clean + "...\n",
		"block text":  strings.ReplaceAll(clean, " 5s", " >-\n      5s"),
		"tags":        strings.ReplaceAll(clean, " 5s", " !!str 5s"),
		"JSON":        `{"claims": [{"id": "a", "says": "Żółć", "run": "x", "timeout": "5s", "see": ["d"]}, {"id": "b", "says": "Żółć", "run": "y", "timeout": "5s", "see": ["d"]}]}`,
		"aliases":     "claims:\n  - {id: a, says: &s Żółć, run: x, timeout: &t 5s, see: &l [d]}\n  - {id: b, says: *s, run: y, timeout: *t, see: *l}\n",
		"merge first": first + "  - <<: *a\n    id: b\n    run: y\n",
		"merge last":  first + "  - id: b\n    run: y\n    <<: *a\n",
		"merge list":  first + "  - {<<: [*a], id: b, run: y}\n",
	} {
		t.Run(name, func(t *testing.T) { equal(t, read(t, text), read(t, clean)) })
	}
}

func TestHostileInputIsRefused(t *testing.T) {
	bomb := func(first, next string) string {
		text := "claims:\n  - &a0 " + first + "\n"
		for i := range 40 {
			text += fmt.Sprintf("  - &a%d "+next+"\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8)+"*a0")
		}
		return text
	}
	for name, text := range map[string]string{
		"huge":        strings.Repeat("#", 9<<20),
		"brackets":    "claims: " + strings.Repeat("[", 50_000),
		"closed":      strings.Repeat("]", 50_000) + strings.Repeat("[", 50_000),
		"dashes":      strings.Repeat("- ", 50_000),
		"keys":        strings.Repeat("? ", 50_000),
		"colons":      strings.Repeat("a: ", 50_000),
		"anchors":     strings.Repeat("&a ", 50_000),
		"tags":        strings.Repeat("!a ", 50_000),
		"binary":      "\x00\x01\xff\xfe\x80: [",
		"alias bomb":  bomb("[x]", "[%s]"),
		"merge bomb":  bomb("{id: a}", "{<<: [%s]}"),
		"self alias":  "claims: &a [*a]",
		"self merge":  "claims:\n  - &a {<<: *a}",
		"tagged list": "claims: !!seq x",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := claims.Load(with(suite, text))
			if _, ok := errors.AsType[*claims.Error](err); !ok || len(err.Error()) > 10_000 {
				t.Errorf("got %.300v", err)
			}
		})
	}
}
