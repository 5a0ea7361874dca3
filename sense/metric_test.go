package sense_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// sideBySide says that it isolates, so that checks run at once, and lets them share a log.
type sideBySide struct{ job.Plain }

func (sideBySide) Isolates() bool { return true }

func TestATimingNeedsTheMachineToItself(t *testing.T) {
	ctx, dir, log := t.Context(), t.TempDir(), filepath.Join(t.TempDir(), "log")
	contract := lo.Must(claims.Load(claims.Files{claims.SettingsFile: []byte("version: 1\nenv: {LOG: '" + log + "'}"), claims.SuiteFile("s"): []byte(`claims:
  - {id: time, kind: guard, says: s, metric: {run: sh job.sh timed, json: n, max: 1, timed: true}}
  - {id: size, kind: guard, says: s, metric: {run: sh job.sh timed, json: n, min: 1}}
  - {id: other, kind: guard, says: s, metric: {run: sh job.sh other, json: n, min: 1}}
  - {id: run, kind: guard, says: s, run: sh job.sh run}`)}))
	lo.Must0(os.WriteFile(dir+"/job.sh", []byte(`echo "($1" >>"$LOG"; sleep 0.05; echo '{"n": 1}'; echo ")" >>"$LOG"`), 0o644))
	lo.Must0(world.Create(ctx, dir, "Start"))
	repo, spare := lo.Must(world.Open(ctx, dir, t.TempDir())), 0.0
	sensor := lo.Must(sense.New(sense.Config{Repo: repo, Runner: sideBySide{}, Spare: func() float64 { return spare }}))
	defer sensor.Close()

	for _, step := range []struct {
		spare          float64
		statuses, jobs string
	}{
		{0.5, "BROKEN GREEN GREEN GREEN", "(run ) (timed ) (other )"},
		{1, "GREEN GREEN GREEN GREEN", "(timed )"},
		{0.5, "GREEN GREEN GREEN GREEN", ""},
	} {
		spare = step.spare
		lo.Must0(os.WriteFile(log, nil, 0o644))
		m := lo.Must(sensor.Sense(ctx, sense.Request{Tree: lo.Must(repo.Snapshot(ctx)), Head: repo.Head, Contract: contract}))
		statuses := strings.Join(lo.Map(m.Results, func(r *sense.Result, _ int) string { return string(r.Status) }), " ")
		if jobs := strings.Join(strings.Fields(string(lo.Must(os.ReadFile(log)))), " "); statuses != step.statuses || jobs != step.jobs {
			t.Errorf("got %s from %q, want %v: %s", statuses, jobs, step, m.Results[0].Reason)
		}
	}
}
