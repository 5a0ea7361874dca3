package explore_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/seeded"
)

var gated = map[string]string{
	suite + "claims.yaml": `claims:
  - {id: open, says: s, probe: open.sh}
  - {id: met, says: s, probe: met.sh}
  - {id: names, says: s, run: 'find . -name .git -prune -o -print | sort; git status --short; false'}
`,
	suite + "open.sh":           "exit 1\n",
	suite + "met.sh":            `[ -z "$TRAP_FIXTURE" ] && [ -e ../../../kept ]`,
	suite + "met.trap/one/file": "",
	"kept":                      "",
	"tool.sh":                   "",
}

var battery = rapid.MapOfN(
	rapid.Custom(func(t *rapid.T) string {
		pick := func(parts ...string) string { return rapid.SampledFrom(parts).Draw(t, "part") }
		return suite + pick("open", "met", "probes/names", "stray") + ".falsifiers/" + pick("a/", "b/") + pick("run.sh", "decoy/go.mod", "decoy/claims.yaml", "kind")
	}),
	rapid.SampledFrom([]string{"exit 0", "exit 1", "rm ../../../kept", "bash ../../../tool.sh", "fuzz"}), 8, 20)

// gate returns all that the gate and the vector rest on, after the batteries have run.
func gate(t *testing.T, files map[string]string) (_ string, calibrated int) {
	p := newProject(t, files)
	for _, c := range p.explore().Conjectures {
		calibrated += lo.CountBy(c.Attempts, explore.Attempt.Calibrated)
	}
	m := p.measure()
	return fmt.Sprintln(m.Vector, string(lo.Must(json.Marshal(m.Results))), m.Ledger(), lo.Must(m.Referee(t.Context())).Describe()), calibrated
}

func TestABatteryNeverChangesTheGate(t *testing.T) {
	want, _ := gate(t, gated)
	if !strings.Contains(want, `"id":"met","status":"GREEN"`) || !strings.Contains(want, "./tool.sh") {
		t.Fatalf("the project does not measure as meant: %s", want)
	}
	ran := 0
	for _, files := range seeded.Examples(5, battery) {
		got, calibrated := gate(t, lo.Assign(gated, files))
		if ran += calibrated; got != want {
			t.Errorf("with %v\ngot  %swant %s", files, got, want)
		}
	}
	if ran == 0 {
		t.Error("no falsifier ran")
	}
}
