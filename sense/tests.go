package sense

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense/internal/runner"
)

// runTests measures the units that the ready claims name. Every test of
// those units that has started runs with them, as it would under `go test`.
func (m *Measurement) runTests(ctx context.Context, ready, started []*Result, slot string) error {
	selections := map[runner.Unit]runner.Selection{}
	for _, r := range ready {
		for _, test := range r.Tests {
			selections[test.Unit] = runner.Selection{Limits: map[string]time.Duration{}, Slot: slot}
		}
	}
	doubted := lo.MapValues(lo.KeyBy(started, func(r *Result) string { return r.Claim.ID }), func(r *Result, _ string) bool { return m.doubts(r.Claim) })
	for _, r := range started {
		for _, test := range r.Tests {
			if s, ok := selections[test.Unit]; ok {
				s.Limits[test.Name], s.Network = max(s.Limits[test.Name], r.Claim.Limit()), s.Network || r.Claim.Network
				s.Doubted = s.Doubted || doubted[r.Claim.ID]
				selections[test.Unit] = s
			}
		}
	}
	reports, err := m.runners.Measure(ctx, selections, m.Rigour)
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

func (r *Result) take(reports map[runner.Unit]runner.Report) {
	for i, test := range r.Tests {
		if report, ok := reports[test.Unit]; ok {
			r.Tests[i].result = report[test.Name]
		}
	}
}

// separate makes sure that each test of the results has a trace of its own, not a share in a pool.
func (m *Measurement) separate(ctx context.Context, results []*Result) error {
	units := lo.Uniq(lo.FlatMap(results, func(r *Result, _ int) []runner.Unit {
		return lo.FilterMap(r.Tests, func(t Test, _ int) (runner.Unit, bool) { return t.Unit, t.result.Pooled })
	}))
	if len(units) == 0 {
		return nil
	}
	reports, err := m.runners.Separate(ctx, units)
	for _, r := range slices.Concat(m.Results, results) {
		r.take(reports)
	}
	return err
}

// What each verdict means for a claim, from the one that decides first.
var meanings = []struct {
	verdict runner.Verdict
	status  Status
	words   string
}{
	{runner.Failed, Red, "failed"},
	{runner.Uncompiled, Red, "does not compile"},
	{runner.Unbuilt, Broken, "cannot run: the code under test does not build"},
	{runner.Crashed, Broken, "crashed"},
	{runner.TimedOut, Broken, "timed out"},
	{runner.Flaky, Broken, "is flaky: it both passed and failed on this tree"},
	{runner.Absent, Broken, "did not run"},
	{runner.Skipped, Skipped, "was skipped"},
	{runner.Passed, Green, "passed"},
}

// What two of them mean in a language that has no compiler.
var uncompiled = map[runner.Verdict]string{
	runner.Uncompiled: "does not load, or uses what does not exist",
	runner.Unbuilt:    "cannot run: the code under test does not load",
}

func (r *Result) judgeTests() {
	isGo := r.Claim.Tests.Runner == ""
	verdicts, outputs := map[runner.Verdict][]string{}, map[runner.Verdict][]string{}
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
		r.set(meaning.status, slices.Min(names)+" "+lo.CoalesceOrEmpty(lo.Ternary(isGo, "", uncompiled[meaning.verdict]), meaning.words))
		if len(names) > 1 {
			r.Reason += fmt.Sprintf(" (and %d more)", len(names)-1)
		}
		r.Failed, r.Flaky = meaning.verdict == runner.Failed, meaning.verdict == runner.Flaky
		r.Output = lo.Ternary(r.Status == Green, "", strings.Join(lo.Compact(lo.Uniq(outputs[meaning.verdict])), "\n"))
		break
	}
	if r.OnlyBuilds() {
		r.Reason = lo.Ternary(isGo, "the package does not build", "the file does not load")
	}
	if r.Status == Green && r.mustFail() {
		for _, test := range r.Tests {
			if subtests := lo.Values(test.result.Subtests); len(subtests) > 0 && !slices.Contains(subtests, runner.Passed) {
				r.set(Broken, "every subtest of "+test.Name+" was skipped")
			}
		}
	}
	if r.Status == Skipped && r.mustFail() {
		r.Status = Broken
	}
}

// verdicts returns what became of the test or, if the claim names subtests, of those.
func (r *Result) verdicts(test Test) map[string]runner.Verdict {
	outcome, selector := test.result.Outcome, r.Claim.Tests
	if !selector.Subtests() || outcome.Verdict != runner.Passed && outcome.Verdict != runner.Failed {
		return map[string]runner.Verdict{test.Name: outcome.Verdict}
	}
	named := maps.Clone(outcome.Subtests)
	maps.DeleteFunc(named, func(name string, _ runner.Verdict) bool { return !selector.NamesSubtest(name) })
	if len(named) == 0 {
		return map[string]runner.Verdict{selector.Name: runner.Absent}
	}
	return named
}
