package explore_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/seeded"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

const suite = ".recurve/claims/s/"

var project = map[string]string{
	".recurve/recurve.yaml": "version: 1\n",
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
	ctx, dir := t.Context(), t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		lo.Must0(os.MkdirAll(filepath.Dir(name), 0o755))
		lo.Must0(os.WriteFile(name, []byte(content), 0o644))
	}
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo := lo.Must(world.Open(ctx, dir, t.TempDir()))
	// With no sandbox, what a falsifier writes has the best chance to last.
	sensor := lo.Must(sense.New(lab.Config{Repo: repo, Runner: job.Plain{}}))
	defer sensor.Close()
	tree := lo.Must(repo.Snapshot(ctx))
	request := sense.Request{Tree: tree, Head: repo.Head, Contract: lo.Must(sense.LoadContract(ctx, repo, tree)), Rigour: sense.Fresh}
	for _, c := range lo.Must(explore.Run(ctx, lo.Must(sensor.Sense(ctx, request)))).Conjectures {
		calibrated += lo.CountBy(c.Attempts, explore.Attempt.Calibrated)
	}
	m := lo.Must(sensor.Sense(ctx, request))
	return fmt.Sprintln(m.Vector, string(lo.Must(json.Marshal(m.Results))), m.Ledger(), lo.Must(m.Referee(ctx)).Describe()), calibrated
}

func TestABatteryNeverChangesTheGate(t *testing.T) {
	want, _ := gate(t, project)
	if !strings.Contains(want, `"id":"met","status":"GREEN"`) || !strings.Contains(want, "./tool.sh") {
		t.Fatalf("the project does not measure as meant: %s", want)
	}
	ran := 0
	for _, files := range seeded.Examples(5, battery) {
		got, calibrated := gate(t, lo.Assign(project, files))
		if ran += calibrated; got != want {
			t.Errorf("with %v\ngot  %swant %s", files, got, want)
		}
	}
	if ran == 0 {
		t.Error("no falsifier ran")
	}
}
