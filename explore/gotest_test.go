package explore_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/gittest"
)

const goBattery = probes + "c.falsifiers/"

func replacing(file, old, now string) string {
	return "--- a/" + file + "\n+++ b/" + file + "\n@@ -1 +1 @@\n-" + old + "\n+" + now + "\n"
}

const right = "package calc; func One() int { return 1 }"

// goProject has one falsifier for each decoy. All have the target FuzzOne.
func goProject(t *testing.T, decoys, more map[string]string) *project {
	return newProject(t, goFiles(decoys, more))
}

func goFiles(decoys, more map[string]string) map[string]string {
	files := map[string]string{
		suite + "claims.yaml": oneClaim, "go.mod": "module m\n\ngo 1.24\n", "calc/calc.go": right + "\n", "calc/calc_test.go": "package calc\n",
	}
	for name, patch := range decoys {
		files[goBattery+name+"/test"], files[goBattery+name+"/decoy.patch"], files[goBattery+name+"/tries"] = "./calc FuzzOne", patch, "5"
	}
	return lo.Assign(files, more)
}

func TestADecoyBreaksOnlyTheCode(t *testing.T) {
	report := goProject(t, map[string]string{
		"contract": replacing(".recurve/recurve.yaml", "version: 1", "version: 2"),
		"stale":    replacing("calc/calc.go", "gone", "new"),
		"test":     replacing("calc/calc_test.go", "package calc", "package other"),
	}, nil).explore()
	for i, want := range []string{"decoy.patch changes .recurve/recurve.yaml; ", "decoy.patch does not apply: error: ", "decoy.patch changes calc/calc_test.go; "} {
		if got := report.Conjectures[0].Attempts[i].Decoy; got.Outcome != "BROKEN" || !strings.HasPrefix(got.Reason, want) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

// The decoy takes away a file that another needs.
func TestADecoyThatDoesNotCompileKillsNothing(t *testing.T) {
	p := goProject(t, map[string]string{"a": "--- a/calc/calc.go\n+++ /dev/null\n@@ -1 +0,0 @@\n-" + right + "\n"},
		map[string]string{"calc/two.go": "package calc; var Two = One() + 1\n"})
	if got := p.expect("\nBROKEN c C. .recurve/claims/s/probes/c.falsifiers\n- a numeric BROKEN it does not compile\n").Conjectures[0].Attempts[0].Decoy.Output; !strings.Contains(got, "undefined: One") {
		t.Errorf("the compiler is said to say %q", got)
	}
	p.failsAt("test -c")
}

func TestADecoyThatWasNotTriedIsNoResult(t *testing.T) {
	p := goProject(t, map[string]string{"a": replacing("calc/calc.go", right, "package calc")}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	p.started = cancel
	if report, err := explore.Run(ctx, p.measure()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAFaultOfTheMachineIsNoResult(t *testing.T) {
	p := goProject(t, map[string]string{"a": replacing("calc/calc.go", right, "not Go")}, nil)
	lo.Must0(os.Symlink("go.mod", filepath.Join(p.repo.Root, "link"))) // which the workbench has to read
	m := p.measure()
	run := func() error { return lo.T2(explore.Run(t.Context(), m)).B }
	lo.Must0(run()) // a checkout's first update has a way round a failure
	gittest.FailEach(t, "diff-tree", run)
	gittest.FailEach(t, "cat-file", run)
	scratch := filepath.Dir(lo.Must(filepath.Glob(filepath.Join(p.repo.Cache, "*", "*", "tree")))[0]) // the one checkout's
	p.started = func() { lo.Must0(os.RemoveAll(scratch)) }
	if err := run(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no folder to work in: %v", err)
	}
}

func TestAScriptsGoCommandFindsItsModules(t *testing.T) {
	goProject(t, nil, map[string]string{goBattery + "a/run.sh": "go build ./...", goBattery + "a/decoy/x": ""}).failsAt("mod download")
}

const fuzzOne = `package calc

import "testing"

func FuzzOne(f *testing.F) {
	f.Add(0)
	f.Fuzz(func(t *testing.T, _ int) {
		if One() != 1 {
			t.Fatal("not one")
		}
	})
}
`

func TestAFuzzTargetIsCalibratedAndRun(t *testing.T) {
	p := goProject(t, map[string]string{"b": replacing("calc/calc.go", right, strings.Replace(right, "1", "2", 1))}, map[string]string{
		goBattery + "a/run.sh": "rm ../../../go.mod; exit 1", goBattery + "a/decoy/x": "",
		goBattery + "b/one_test.go": fuzzOne,
		// Neither of these is laid over the package.
		goBattery + "b/notes.go": "not Go", goBattery + "b/testdata/old_test.go": "not Go",
	})
	report := p.expect(`
SURVIVING c C. .recurve/claims/s/probes/c.falsifiers
- a numeric SURVIVED exit 1
- b numeric KILLED FuzzOne failed SURVIVED 5 inputs
`)
	if shown := report.Conjectures[0].Attempts[1].Decoy.Output; !strings.Contains(shown, "not one") || strings.Contains(shown, "instrumentation") {
		t.Errorf("the kill shows %q", shown)
	}
	p.failsAt("-test.fuzz=")
}
