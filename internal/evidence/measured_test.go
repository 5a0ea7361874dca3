package evidence_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
)

func TestLargeSuiteMakesFewRecords(t *testing.T) {
	suite := claims.Claim{ID: "suite", Kind: claims.Guard, Test: "./...", Tests: claims.Selector{Dir: ".", Below: true}}
	for status, mostBytes := range map[sense.Status]int64{sense.Green: 1 << 10, sense.Red: 128 << 10} {
		m := &sense.Measurement{Contract: &claims.Contract{}, Results: lo.Times(5000, func(i int) *sense.Result {
			name := fmt.Sprint("Test", i)
			output := lo.Ternary(status == sense.Red, strings.Repeat(name+" é\n", 600), "")
			return &sense.Result{ID: "suite/" + name, Claim: suite, Status: status, Tests: []sense.Test{{Listing: sense.Listing{Unit: sense.Unit{Path: "."}, Name: name}}}, Ran: &sense.Execution{Output: output}}
		})}
		log := evidence.Open(t.TempDir())
		_, err := log.Append(0, append(evidence.Checks(m, nil), evidence.Entry{Event: evidence.TreeMeasured, Fields: evidence.Describe(m)})...)
		check(t, err)
		if info, _ := os.Stat(log.Path()); info.Size() > mostBytes {
			t.Errorf("5,000 %s tests take %d bytes", status, info.Size())
		}
		checks, err := evidence.Decode[evidence.Check](read(t, log).Records.Named(evidence.CheckRan))
		check(t, err)
		if n := lo.SumBy(checks, func(c evidence.Check) int { return max(c.Tests, 1) }); n != 5000 {
			t.Errorf("the records of %s checks stand for %d tests", status, n)
		}
		if longest := lo.Max(lo.Map(checks, func(c evidence.Check, _ int) int { return len(c.Excerpt) })); longest > 4096 {
			t.Errorf("an excerpt has %d bytes", longest)
		}
	}
}

func TestEachTestOfAGroupHasLinesOfItsOwn(t *testing.T) {
	suite := claims.Claim{ID: "suite", Kind: claims.Guard, Test: "./...", Tests: claims.Selector{Dir: ".", Below: true}}
	m := &sense.Measurement{Results: lo.Map([]string{"needs bash", "", "needs Windows\n", "needs bash", "needs root"}, func(output string, i int) *sense.Result {
		return &sense.Result{ID: fmt.Sprint("suite/Test", i), Claim: suite, Status: sense.Skipped, Ran: &sense.Execution{Output: output}}
	})}
	if got := evidence.Checks(m, nil)[0].Fields.(evidence.Check).Excerpt; got != "needs bash\nneeds Windows\nneeds root" {
		t.Errorf("the excerpt is %q", got)
	}
}
