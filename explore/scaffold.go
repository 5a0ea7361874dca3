package explore

import (
	"fmt"
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

const probeStub = `# The proof: exit 0 promotes the conjecture, and exit 1 says that it is not proven.
# It must then also exit 1 on a fixture in the .trap folder beside it, which $TRAP_FIXTURE names.
echo 'There is no proof yet.'
exit 1
`

// NewConjecture returns a claim for a suite, with the file of its probe. The
// claim is optional and RED, so it is no work for a run and changes no count.
func NewConjecture(suite, id, says string) (claims.Claim, claims.Files) {
	c := claims.Claim{ID: id, Says: says, Probe: "probes/" + id + ".sh", Optional: true, File: claims.SuiteFile(suite)}
	return c, claims.Files{c.Path(c.Probe): []byte(probeStub)}
}

const scriptStub = `# Search for a counterexample. Print it and exit 0; exit 1 if there is none; exit 2 if you cannot tell.
# This runs in the suite's folder. When $RECURVE_FALSIFY_TARGET is set, search the decoy in that folder instead.
echo 'This falsifier is not written yet.'
exit 2
`

// NewScript returns the files of a falsifier that is BROKEN until its script is written.
func NewScript(c claims.Claim, name string) claims.Files {
	return inFolder(c, name, map[string]string{
		kindFile:                "numeric\n",
		scriptFile:              scriptStub,
		decoyFolder + "/README": "Replace this file with a case that is known to be false. The falsifier must kill it.\n",
	})
}

const patchStub = `# Break the code so that the conjecture is false, save the output of git diff as this file, and undo the change.
`

const fuzzStub = `package %s

import "testing"

// recurve lays this file over the package. Fail on an input that is a counterexample.
func %s(f *testing.F) {
	f.Skip("This falsifier is not written yet.")
	f.Fuzz(func(t *testing.T, input string) {})
}
`

const rapidStub = `package %s

import (
	"testing"

	"pgregory.net/rapid"
)

// recurve lays this file over the package. Fail on an input that is a counterexample.
func %s(t *testing.T) {
	t.Skip("This falsifier is not written yet.")
	rapid.Check(t, func(t *rapid.T) {})
}
`

// NewTest returns the files of a falsifier that is BROKEN until it has a decoy.
// It runs the Go test that check names, and is named after it. If lookup, which
// is given the test's folder and name, does not find it, they include its outline.
func NewTest(c claims.Claim, check string, lookup func(dir, name string) (pkg string, found bool, err error)) (claims.Files, error) {
	t, err := parseTarget(check)
	if err != nil {
		return nil, err
	}
	pkg, found, err := lookup(t.Dir, t.Name)
	if err != nil {
		return nil, err
	}
	files := map[string]string{kindFile: "fuzz\n", testFile: claims.TestCheck(t.Dir, t.Name) + "\n", patchFile: patchStub}
	if !found {
		files["falsifier_test.go"] = fmt.Sprintf(lo.Ternary(t.fuzzes(), fuzzStub, rapidStub), pkg, t.Name)
	}
	return inFolder(c, t.Name, files), nil
}

func inFolder(c claims.Claim, name string, files map[string]string) claims.Files {
	return lo.MapEntries(files, func(file, content string) (string, []byte) {
		return path.Join(c.BatteryDir(), name, file), []byte(content)
	})
}
