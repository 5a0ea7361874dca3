package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/internal/reported"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world/job"
)

// openReports comes after the runners, and takes the files that they leave.
func (m *Measurement) openReports(previous *runner.Set) {
	others := *m.runners
	before, _ := previous.Project(reported.Name).(*reported.Project)
	taken := func(name string) bool { return others.Role(name) != runner.Other }
	if m.reports = reported.Open(m.bench, m.Contract.Claims, taken, before); m.reports != nil {
		m.runners.Add(reported.Name, m.reports)
	}
}

// readReports returns nil for a check that has none, or that did not end by itself.
func (m *Measurement) readReports(c claims.Claim, result job.Result) *reported.Reading {
	if len(c.Reports()) == 0 || shellStatus(c, result) == Broken {
		return nil
	}
	return new(reported.Read(c, result, reported.Tree{Files: m.bench.Files, Root: m.bench.Root()}))
}

func readingStatus(r *reported.Reading) Status {
	return lo.ValueOr(map[runner.Verdict]Status{runner.Passed: Green, runner.Failed: Red, runner.Uncompiled: Red}, r.Verdict, Broken)
}

// takeReading gives a result what its reports add to its status.
func (r *Result) takeReading(reading *reported.Reading) {
	if r.reading = reading; reading != nil {
		r.Failed, r.Flaky, r.roll = reading.Verdict == runner.Failed, reading.Verdict == runner.Flaky, reading.Roll
	}
}

// callReports breaks each claim whose report has lost a test since the last green,
// unless the owner has let a change to the boundary through since then.
func (m *Measurement) callReports(green *Measurement) {
	if lo.SomeBy(m.freed, func(name string) bool { return m.bench.Files.Find(name) != green.bench.Files.Find(name) }) {
		return
	}
	before := green.ByID()
	for _, r := range m.Results {
		if was := before[r.ID]; was != nil && len(was.roll) > 0 && len(r.Claim.Report) > 0 {
			var lost string
			if r.roll, lost = r.roll.Call(was.roll); lost != "" && r.Status == Green {
				r.set(Broken, lost)
			}
		}
	}
}

// chartReports adds the points that coverage reports speak for, and what each check ran of them.
func (m *Measurement) chartReports(ctx context.Context) error {
	if m.reports == nil {
		return nil
	}
	results := lo.Filter(m.Results, func(r *Result, _ int) bool { return len(lo.FromPtr(r.reading).Ran) > 0 })
	ran, err := m.reports.Chart(ctx, lo.Map(results, func(r *Result, _ int) *reported.Reading { return r.reading }))
	if err != nil {
		return err
	}
	m.runners.RenewLast()
	for i, r := range results {
		r.charted = frontier.NewTrace(lo.SliceToMap(ran[i], func(id string) (int32, frontier.Lines) { return m.runners.Find(id), ^frontier.Lines(0) }))
	}
	return nil
}

// OnlyReported reports whether no runner traces any of the points, so that no offered test could close them.
func (m *Measurement) OnlyReported(points []frontier.Point) bool {
	return m.reports != nil && lo.EveryBy(points, func(p frontier.Point) bool { return m.reports.Charts(p.File) })
}

// noNewTest says why offered files that hold no test of a runner are dropped.
func (m *Measurement) noNewTest() string {
	return "it comes with no new test" + lo.Ternary(m.reports == nil, "", " that recurve can show to fail; for a `run` check, only the owner adds test files")
}
