package explore_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/explore"
)

const (
	probes = suite + "probes/"
	// sound kills a decoy that says so, spoils the tree, and otherwise finds nothing in the tree that it was given.
	sound = `[ -z "$RECURVE_FALSIFY_TARGET" ] || { rm ../../../kept; exec grep false "$RECURVE_FALSIFY_TARGET/case"; }
[ "$RECURVE_PROBE" ] && [ -e ../../../kept ] || exit 2
exit 1`
)

func TestScriptsGiveStandings(t *testing.T) {
	p := newProject(t, map[string]string{
		".recurve/recurve.yaml": "version: 1\nenv: {RECURVE_FALSIFY_TARGET: elsewhere}\n",
		suite + "claims.yaml": `claims:
  - {id: met, kind: guard, says: M., run: 'true'}
  - {id: wrong, says: W., run: 'false'}
  - {id: open, says: O., run: 'false'}
  - {id: plain, says: P., run: 'false'}
`,
		"kept":                                      "",
		probes + "met.falsifiers/shared.sh":         "",
		probes + "wrong.falsifiers/a/run.sh":        "echo found; echo",
		probes + "wrong.falsifiers/a/decoy/case":    "",
		probes + "open.falsifiers/blind/run.sh":     "exit 1",
		probes + "open.falsifiers/blind/decoy/x":    "",
		probes + "open.falsifiers/dies/run.sh":      "echo oops; exit 2",
		probes + "open.falsifiers/dies/decoy/x":     "",
		probes + "open.falsifiers/sound/run.sh":     sound,
		probes + "open.falsifiers/sound/test":       "ignored, since it has a script",
		probes + "open.falsifiers/sound/kind":       "# What it is:\n\n Symbolic \n",
		probes + "open.falsifiers/sound/decoy/case": "false",
	})
	report := p.expect(`
SURVIVING open O. .recurve/claims/s/probes/open.falsifiers
- blind numeric SURVIVED exit 1
- dies numeric BROKEN exit 2
- sound symbolic KILLED exit 0 SURVIVED exit 1
FALSIFIED wrong W. .recurve/claims/s/probes/wrong.falsifiers
- a numeric KILLED exit 0 KILLED exit 0
PROMOTED met M. .recurve/claims/s/probes/met.falsifiers
`)
	if fault, kill := report.Conjectures[0].Attempts[1].Decoy.Output, report.Conjectures[1].Attempts[0].Real.Output; fault != "oops" || kill != "found" {
		t.Errorf("the fault shows %q, and the kill %q", fault, kill)
	}
	if got := strings.Join(p.progress, " "); got != "0/4 1/4 2/4 3/4 4/4" || !report.Sound() {
		t.Errorf("the progress is %s, and the strays are %q", got, report.Strays)
	}
}

const oneClaim = "claims: [{id: c, says: C., run: 'false'}]\n"

func TestUnfitScriptsAreNotRun(t *testing.T) {
	newProject(t, map[string]string{
		suite + "claims.yaml":             oneClaim,
		probes + "c.falsifiers/a/kind":    "",
		probes + "c.falsifiers/b/run.sh":  "exit 0\r\n",
		probes + "c.falsifiers/b/decoy/x": "",
		probes + "c.falsifiers/c/run.sh":  "exit 0\n",
	}).expect(`
BROKEN c C. .recurve/claims/s/probes/c.falsifiers
- a numeric BROKEN it has neither run.sh nor test; add one to .recurve/claims/s/probes/c.falsifiers/a
- b numeric BROKEN .recurve/claims/s/probes/c.falsifiers/b/run.sh has CRLF line ends, which bash cannot run; save it with LF line ends
- c numeric BROKEN it has no decoy; put a case that is known to be false in .recurve/claims/s/probes/c.falsifiers/c/decoy/
`)
}

func TestNoBatteryGoesUnseen(t *testing.T) {
	strays := lo.Map(strings.Fields("a b d e f g h i j k"), func(name string, _ int) string { return probes + name + ".falsifiers" })
	files := lo.SliceToMap(strays, func(dir string) (string, string) { return dir + "/x/run.sh", "" })
	p := newProject(t, lo.Assign(files, map[string]string{suite + "claims.yaml": oneClaim}))
	lo.Must0(os.Mkdir(filepath.Join(p.repo.Root, probes, "c.falsifiers"), 0o755))
	if report := p.expect("\nBROKEN c C. .recurve/claims/s/probes/c.falsifiers\n"); !slices.Equal(report.Strays, strays) {
		t.Errorf("the strays are %q", report.Strays)
	}
}

func TestOnlyAMeasuredClaimIsPromoted(t *testing.T) {
	p := newProject(t, map[string]string{suite + "claims.yaml": oneClaim, probes + "c.falsifiers/shared.sh": ""})
	m := p.measure()
	m.Results = nil
	if got := lo.Must(explore.Run(t.Context(), m)).Conjectures[0].Standing; got != explore.Broken {
		t.Errorf("a claim with no result is %s", got)
	}
}

func TestAScriptThatCannotStartHasNoOutcome(t *testing.T) {
	p := newProject(t, map[string]string{suite + "claims.yaml": oneClaim, probes + "c.falsifiers/a/run.sh": "", probes + "c.falsifiers/a/decoy/x": ""})
	p.failsAt("RECURVE_FALSIFY_TARGET=")
	p.failsAt("-u RECURVE_FALSIFY_TARGET")
}

func TestWhatIsScaffoldedIsBroken(t *testing.T) {
	claim, files := explore.NewConjecture("s", "c", "C.")
	target := lo.Must(explore.NewTest(claim, "./calc FuzzIt", func(string, string) (string, bool, error) { return "calc", false, nil }))
	files = lo.Assign(files, explore.NewScript(claim, "search"), target, claims.Files{claim.File: claims.EncodeSuite("", []claims.Claim{claim})})
	p := newProject(t, lo.MapValues(files, func(content []byte, _ string) string { return string(content) }))
	p.expect(`
BROKEN c C. .recurve/claims/s/probes/c.falsifiers
- FuzzIt fuzz BROKEN it has no decoy; break the code so that the conjecture is false, and save ` + "`git diff`" + ` as .recurve/claims/s/probes/c.falsifiers/FuzzIt/decoy.patch
- search numeric BROKEN exit 2
`)
	if v := p.measure().Vector; !v.Zero() {
		t.Errorf("a new conjecture is work: %v", v)
	}
}

func TestOnlyAMissingTargetGetsAnOutline(t *testing.T) {
	claim, _ := explore.NewConjecture("s", "c", "C.")
	for name, want := range map[string]string{"FuzzNew": "func FuzzNew(f *testing.F)", "TestNew": "rapid.Check(", "TestOld": ""} {
		files := lo.Must(explore.NewTest(claim, "./calc "+name, func(dir, name string) (string, bool, error) { return dir, name == "TestOld", nil }))
		got := string(files[probes+"c.falsifiers/"+name+"/falsifier_test.go"])
		if !strings.Contains(got, want) || strings.HasPrefix(got, "package calc\n") != (want != "") {
			t.Errorf("the outline of %s is %q", name, got)
		}
	}
	for check, want := range map[string]string{"./calc FuzzNew": errRefused.Error(), "./calc": "names no one fuzz target"} {
		_, err := explore.NewTest(claim, check, func(string, string) (string, bool, error) { return "", false, errRefused })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", check, err, want)
		}
	}
}
