package claims_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/seeded"
)

var awkward = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.StringN(1, 4, -1), rapid.SampledFrom([]string{
	" ", "\n", "\r\n", "\t", ": ", " #", "- ", "? ", "'", `"`, `\`, "|", ">", "*", "&", "!", "%", "@", "`", "[", "{", ",",
	"null", "~", "true", "no", "1.10", "007", "1e3", ".inf", "---", "...", "<<", "\u0085", "\u2028", "\uFEFF", "word",
})), 1, 4), func(parts []string) string { return strings.Join(parts, "") })

func TestRoundTrip(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		word := func() string { return awkward.Draw(t, "word") }
		sentence := func() string {
			return awkward.Filter(func(s string) bool { return strings.TrimSpace(s) != "" }).Draw(t, "sentence")
		}
		ledger := claims.Ledger{
			Version: 1, Claims: map[string]claims.Entry{word(): {Closed: true, SeenRed: word(), Check: word()}, word(): {}},
			RedGuards: []string{word(), word()}, Captured: []claims.Capture{{Test: ". TestA", By: word(), SeenRed: word()}},
		}
		deferrals := claims.Deferrals{"a/" + strings.ReplaceAll(word(), "/", "") + ".go#F": {Body: "0123", Reason: sentence()}}
		written := claims.Claim{ID: "007", Kind: claims.Guard, Says: sentence(), Run: sentence(), Timeout: 1e9, File: suite, Line: 3}
		c, err := claims.Load(with(claims.LedgerFile, string(ledger.Encode()), claims.DeferredFile, string(deferrals.Encode()),
			suite, string(claims.EncodeSuite("header", []claims.Claim{written}))))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, c.Ledger, ledger)
		equal(t, c.Deferrals, deferrals)
		equal(t, c.Claims, []claims.Claim{written})
	})
}

// Writing what was read must give users no diff.
func TestStoredFilesAreWrittenAlike(t *testing.T) {
	c := load(t, stored())
	equal(t, string(c.Ledger.Encode()), string(c.Files[claims.LedgerFile]))
	equal(t, string(c.Deferrals.Encode()), string(c.Files[claims.DeferredFile]))
}

func TestDigest(t *testing.T) {
	// Approvals store it. This is the SHA-256 of "21:.recurve/recurve.yaml11:version: 1\n".
	equal(t, with().Digest(), "77bb3739630b4aeb727a29ae3ba9cc21ab3b7de5c9f5f4433ddbdfc4edafa9d1")
	equal(t, with(claims.LedgerFile, "x", claims.CapturedDir+"/a.patch", "x").Digest(), with().Digest())
	different := []claims.Files{with(), with(".recurve/a", ""), with(".recurve/a", "b"), with(".recurve/ab", ""), with(claims.DeferredFile, "")}
	equal(t, len(lo.UniqBy(different, claims.Files.Digest)), len(different))
}

func TestDiff(t *testing.T) {
	limiter, probe := claims.SuiteFile("limiter"), ".recurve/claims/limiter/probes/isolation.sh"
	const vet = "  - {id: vet, kind: guard, says: go vet finds nothing., run: go vet ./...}"
	for _, c := range []struct {
		file, old, now, want string
		weakens              bool
	}{
		{limiter, vet, "", "claim vet is removed", true},
		{limiter, vet, vet + "\n  - {id: n, says: s, run: x}", "new goal n", false},
		{limiter, vet, vet + "\n  - {id: n, says: s, test: . TestA, optional: true}", "new optional goal n", true},
		{limiter, "run: go vet ./...", "run: exit", "vet: run", true},
		{limiter, "id: vet,", "id: vet, optional: true,", "vet: optional", true},
		{limiter, "id: vet,", "id: vet, network: true,", "vet: network", true},
		{limiter, "TestOverLimit", "TestOther", "LIM-1: test", true},
		{limiter, "kind: never", "kind: guard", "kind", true},
		{limiter, "optional: true", "", "optional", false},
		{limiter, "timeout: 30s", "", "timeout", true},
		{limiter, "30s", "10s", "timeout", false},
		{limiter, "limiter/**", "**", "scope", true},
		{limiter, "**/*.go", "README", "inputs", true},
		{limiter, "[probes/isolation.sh]", "[]", "traps", true},
		{limiter, "[A1]", "[]", "asserts", true},
		{limiter, "[A1]", "[A1, A2]", "asserts", false},
		{limiter, "needs Redis", "always", "oracle_waiver", true},
		{limiter, "weight: 3", "weight: 1", "weight", false},
		{settings, `["deploy/**"]`, "[]", "protect", true},
		{settings, "[Makefile]", "[Makefile, a]", "unprotect", true},
		{settings, "[Makefile]", "[]", "unprotect", false},
		{settings, "[node_modules]", "[bin]", "carry", true},
		{settings, "npm ci", "make", "setup", true},
		{settings, "-tags=integration", "-short", "env", true},
		{settings, "pinned", "covered", "new_code", true},
		{settings, "adversary: ./attack", "", "agents.adversary", true},
		{settings, "attacks: 1", "attacks: 0", "limits.attacks", true},
		{settings, "cycles: 5", "cycles: 9", "limits.cycles", false},
		{claims.DeferredFile, "@0", "@1", "Limiter.Reset is deferred", true},
		{probe, "exit 0", "true", "isolation.sh is edited", true},
		{probe + ".md", "", "notes", "is added", false},
	} {
		now := stored()
		now[c.file] = []byte(strings.Replace(string(now[c.file]), c.old, c.now, 1))
		if got := claims.Diff(load(t, stored()), load(t, now)); len(got) != 1 || got[0].Weakens != c.weakens || !strings.Contains(got[0].What, c.want) {
			t.Errorf("%q to %q: got %+v, want %q with weakens=%t", c.old, c.now, got, c.want, c.weakens)
		}
	}
	equal(t, len(claims.Diff(load(t, stored()), load(t, stored()))), 0)
}

func TestDiffSeesWhatReadsAlike(t *testing.T) {
	const probed = "claims: [{id: a, says: s, probe: p.sh}]"
	for name, pair := range map[string][2]claims.Files{
		"variables that print alike": {with(settings, "version: 1\nenv: {A: 'x B:y'}"), with(settings, "version: 1\nenv: {A: x, B: y}")},
		"a move to another suite's probe": {
			with(suite, probed, ".recurve/claims/s/p.sh", "strict"),
			with(claims.SuiteFile("t"), probed, ".recurve/claims/s/p.sh", "strict", ".recurve/claims/t/p.sh", "lax"),
		},
		"a removed fixture": {with(".recurve/claims/s/p.trap/a/b", ""), with()},
	} {
		if got := claims.Diff(load(t, pair[0]), load(t, pair[1])); !lo.SomeBy(got, func(c claims.Change) bool { return c.Weakens }) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	c := load(t, with())
	before := maps.Clone(c.Files)
	next := c.With(claims.Ledger{RedGuards: []string{"a"}}, claims.Files{claims.CapturedDir + "/a.patch": nil})
	equal(t, c.Files, before)
	equal(t, load(t, next.Files).Ledger, next.Ledger)
}

func TestSelectors(t *testing.T) {
	for _, c := range []struct {
		check, dir, test string
		names, single    bool
	}{
		{"./...", "a/b", "TestA", true, false},
		{".", "a", "TestA", false, false},
		{"./a/...", "a", "TestA", true, false},
		{"./a/...", "ab", "TestA", false, false},
		{"./a/  TestA", "a", "TestA", true, true},
		{"./a TestA", "a", "TestAB", false, true},
		{". TestA|TestB", ".", "TestB", true, false},
		{". TestA|TestB", ".", "TestAB", false, false},
		{". TestA/x.*", ".", "TestA/xy", true, true},
		{". TestA/x", ".", "TestA/x/y", false, true},
		{". TestA/a+b", ".", "TestA/a+b", true, true},
		{claims.TestCheck("a/b", "TestA"), "a/b", "TestA", true, true},
	} {
		s := lo.Must(claims.ParseSelector(c.check))
		top, _, _ := strings.Cut(c.test, "/")
		if names := s.InPackage(c.dir) && s.Reaches(top) && (!s.Subtests() || s.NamesSubtest(c.test)); names != c.names || s.Single() != c.single {
			t.Errorf("%+v: names is %t, single is %t", c, names, s.Single())
		}
	}
	for _, check := range []string{"", "a/b", "TestA", "any -k a", "example.com/a TestA", ". TestA TestB", ". (", "./a... TestA", "./.../a"} {
		if _, err := claims.ParseSelector(check); err == nil {
			t.Errorf("%q is accepted", check)
		}
	}
}

func TestMatch(t *testing.T) {
	for glob, want := range map[string]bool{".": true, "a": true, "./a/": true, "a/**": true, "**/*.go": true, "*.go": false, "a/b": false} {
		if paths.Match([]string{glob}, "a/bc/d.go") != want {
			t.Errorf("%q: want %t", glob, want)
		}
	}
}
