package sense

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/gotest"
)

// runTests measures the packages that the ready claims name. Every test of
// those packages that has started runs with them, as it would under `go test`.
func (m *Measurement) runTests(ctx context.Context, ready, started []*Result, slot string) error {
	selections := map[string]gotest.Selection{}
	for _, r := range ready {
		for _, test := range r.Tests {
			selections[test.Dir] = gotest.Selection{Limits: map[string]time.Duration{}, Slot: slot}
		}
	}
	for _, r := range started {
		for _, test := range r.Tests {
			if s, ok := selections[test.Dir]; ok {
				s.Limits[test.Name], s.Network = max(s.Limits[test.Name], r.Claim.Limit()), s.Network || r.Claim.Network
				selections[test.Dir] = s
			}
		}
	}
	reports, err := m.project.Measure(ctx, selections, m.Rigour)
	if err != nil {
		return err
	}
	for _, r := range started {
		if r.take(reports); r.Claim.Test != "" {
			r.judgeTests()
			r.noteRun()
		}
	}
	return nil
}

func (r *Result) noteRun() {
	if ran := lo.Filter(r.Tests, func(t Test, _ int) bool { return t.result.Ran }); len(ran) > 0 {
		r.Ran = &Execution{Took: lo.SumBy(ran, func(t Test) time.Duration { return t.result.Took }), Output: r.Output}
	}
}

func (r *Result) take(reports map[string]gotest.Report) {
	for i, test := range r.Tests {
		if report, ok := reports[test.Dir]; ok {
			r.Tests[i].result = report[test.Name]
		}
	}
}

// separate makes sure that each test of the results has a trace of its own, not a share in a pool.
func (m *Measurement) separate(ctx context.Context, results []*Result) error {
	dirs := lo.Uniq(lo.FlatMap(results, func(r *Result, _ int) []string {
		return lo.FilterMap(r.Tests, func(t Test, _ int) (string, bool) { return t.Dir, t.result.Pooled })
	}))
	if len(dirs) == 0 {
		return nil
	}
	reports, err := m.project.Separate(ctx, dirs)
	for _, r := range slices.Concat(m.Results, results) {
		r.take(reports)
	}
	return err
}

// What each verdict means for a claim, from the one that decides first.
var meanings = []struct {
	verdict gotest.Verdict
	status  Status
	words   string
}{
	{gotest.Failed, Red, "failed"},
	{gotest.Uncompiled, Red, "does not compile"},
	{gotest.Unbuilt, Broken, "cannot run: the code under test does not build"},
	{gotest.Crashed, Broken, "crashed"},
	{gotest.TimedOut, Broken, "timed out"},
	{gotest.Flaky, Broken, "is flaky: it both passed and failed on this tree"},
	{gotest.Absent, Broken, "did not run"},
	{gotest.Skipped, Skipped, "was skipped"},
	{gotest.Passed, Green, "passed"},
}

func (r *Result) judgeTests() {
	verdicts, outputs := map[gotest.Verdict][]string{}, map[gotest.Verdict][]string{}
	for _, test := range r.Tests {
		for name, verdict := range r.verdicts(test) {
			verdicts[verdict] = append(verdicts[verdict], name)
			outputs[verdict] = append(outputs[verdict], test.result.Output)
		}
	}
	r.set(Broken, "no test matches "+r.Claim.Test)
	r.Faulty = len(r.Tests) == 0
	for _, meaning := range meanings {
		names := verdicts[meaning.verdict]
		if len(names) == 0 {
			continue
		}
		r.set(meaning.status, slices.Min(names)+" "+meaning.words)
		if len(names) > 1 {
			r.Reason += fmt.Sprintf(" (and %d more)", len(names)-1)
		}
		r.Failed, r.Flaky = meaning.verdict == gotest.Failed, meaning.verdict == gotest.Flaky
		r.Output = lo.Ternary(r.Status == Green, "", strings.Join(lo.Compact(lo.Uniq(outputs[meaning.verdict])), "\n"))
		break
	}
	if r.OnlyBuilds() {
		r.Reason = "the package does not build"
	}
	if r.Status == Green && r.mustFail() {
		for _, test := range r.Tests {
			if subtests := lo.Values(test.result.Subtests); len(subtests) > 0 && !slices.Contains(subtests, gotest.Passed) {
				r.set(Broken, "every subtest of "+test.Name+" was skipped")
			}
		}
	}
	if r.Status == Skipped && r.mustFail() {
		r.Status = Broken
	}
}

// verdicts returns what became of the test or, if the claim names subtests, of those.
func (r *Result) verdicts(test Test) map[string]gotest.Verdict {
	outcome, selector := test.result.Outcome, r.Claim.Tests
	if !selector.Subtests() || outcome.Verdict != gotest.Passed && outcome.Verdict != gotest.Failed {
		return map[string]gotest.Verdict{test.Name: outcome.Verdict}
	}
	named := maps.Clone(outcome.Subtests)
	maps.DeleteFunc(named, func(name string, _ gotest.Verdict) bool { return !selector.NamesSubtest(name) })
	if len(named) == 0 {
		return map[string]gotest.Verdict{selector.Name: gotest.Absent}
	}
	return named
}
