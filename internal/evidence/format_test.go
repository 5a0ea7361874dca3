package evidence_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
)

// testdata/format-1 is a real run: blocked, approved, waived and resumed. It is never regenerated.
func TestFirstFormatStillOpens(t *testing.T) {
	dir := t.TempDir()
	log := evidence.Open(dir)
	check(t, os.CopyFS(filepath.Dir(log.Path()), os.DirFS("testdata/format-1")))
	_, err := log.Append(0, alert("more"))
	check(t, err)
	h := read(t, log)
	if h.Damage != nil {
		t.Fatal(h.Damage)
	}
	run := h.Records.Of(h.Records.Named(evidence.RunStarted)[0].Run)
	if n, err := evidence.Replay(run); n != 4 || err != nil {
		t.Errorf("%d verdicts are confirmed: %v", n, err)
	}
	started := lo.Must(evidence.Decode[evidence.Started](run.Named(evidence.RunResumed)))[0]
	if started.Branch != "work" || started.Limits.Cycles != 50 || started.Limits.Turn == 0 || len(started.Waivers) != 1 {
		t.Errorf("it was resumed as %+v", started)
	}
	if first := lo.Must(evidence.Decode[evidence.Check](run.Named(evidence.CheckRan)))[0]; first.Command != "test -e a" || *first.Exit != 1 {
		t.Errorf("its first check is %+v", first)
	}
	if last := lo.LastOrEmpty(lo.Must(evidence.Decode[evidence.Measured](run.Named(evidence.TreeMeasured)))); last.Rigour != "final" || len(last.Claims) != 3 {
		t.Errorf("its last measurement is %+v", last)
	}
	m := recurve.Recall(lo.Must(evidence.Decode[recurve.Event](run.Named(recurve.TurnStarted, recurve.TurnEnded, recurve.QuestionAsked, recurve.QuestionAnswered, recurve.RunEnded))))
	if m.Ended.Verdict != controller.StopWaived || m.Commits != 2 || m.Head != m.Ended.Commit || len(m.Settled) != 2 || len(m.Exempted) != 1 {
		t.Errorf("it adds up to %+v", m)
	}
}
