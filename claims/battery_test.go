package claims_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
)

const battery = ".recurve/claims/s/probes/a.falsifiers"

func TestBatteryOf(t *testing.T) {
	for name, want := range map[string]string{
		battery + "/f/run.sh":                       battery,
		battery + "/f/decoy/b.falsifiers/c":         battery,
		battery:                                     "",
		".recurve/claims/s.falsifiers/claims.yaml":  "",
		".recurve/claims/s/a.trap/f/b.falsifiers/c": "",
		".recurve/sealed/a.falsifiers/b":            "",
		"src/a.falsifiers/b":                        "src/a.falsifiers",
	} {
		equal(t, claims.BatteryOf(name), want)
	}
	equal(t, claims.Claim{ID: "x", File: suite, Probe: "probes/a.sh"}.BatteryDir(), battery)
	equal(t, claims.Claim{ID: "a", File: suite, Run: "true"}.BatteryDir(), battery)
}

func TestNoCheckIsMadeOfABattery(t *testing.T) {
	_, err := claims.Load(with(suite, claim+"    traps: [probes/a.falsifiers/f/decoy.patch]\n", battery+"/f/decoy.patch", "x"))
	if err == nil || !strings.Contains(err.Error(), "among falsifiers") {
		t.Errorf("got %v", err)
	}
}

func TestABatteryWeakensNothing(t *testing.T) {
	old := load(t, with(suite, claim, battery+"/f/run.sh", "exit 0", battery+"/g/run.sh", "exit 0"))
	now := load(t, with(suite, claim, battery+"/f/run.sh", "exit 1"))
	equal(t, claims.Diff(old, now), []claims.Change{{What: battery + "/f/run.sh is edited"}, {What: battery + "/g/run.sh is removed"}})
}

func TestEditingAGoalWeakensNothing(t *testing.T) {
	goal := strings.Replace(suite, "claims.yaml", "goal.md", 1)
	old, now := load(t, with(suite, claim, goal, "One.")), load(t, with(suite, claim, goal, "One. Two."))
	equal(t, claims.Diff(old, now), []claims.Change{{What: goal + " is edited"}})
}
