package claims

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
)

// Globs is a list of globs, which may be written as a single one.
type Globs []string

// Reports lists the globs of all the reports that the claim's command writes.
func (c Claim) Reports() Globs { return slices.Concat(c.Report, c.CoverageReport) }

func reportKeys() map[string]key {
	return map[string]key{
		"Claim.report":          {"The JUnit XML or TAP that the run command writes: a path or glob from the root, or a list of them. It is judged with the exit code.", nil},
		"Claim.min_tests":       {"The fewest tests of the report that must run. The default is 1.", atLeast(0)},
		"Claim.max_skipped":     {"The most tests of the report that may be skipped. The default is any number.", atLeast(0)},
		"Claim.coverage_report": {"The LCOV, Cobertura, Istanbul or coverage.py JSON that the run command writes, from which the frontier is drawn: a path or glob, or a list.", nil},
	}
}

func (d *declared) validateReports() {
	for _, key := range []string{"report", "coverage_report"} {
		globs := lo.Ternary(key == "report", d.Report, d.CoverageReport)
		d.require(len(globs) == 0 || d.Run != "", key, "only a run check can have a "+key, "remove it, or write the check as `run: COMMAND`")
		d.doc.globs(globs, d.place.then(key))
		for _, glob := range globs {
			base, _ := doublestar.SplitPattern(path.Clean(glob))
			d.require(glob == "" || path.Clean(glob) != "." && !InContract(base), key, text.Quote(glob)+" is no place for a report", "name a file that git ignores, such as build/junit.xml")
		}
	}
	const needsReport = "name the JUnit XML or TAP under `report`"
	d.require(d.MinTests == 0 || len(d.Report) > 0, "min_tests", "min_tests counts the tests of a report, and this claim has none", needsReport)
	d.require(d.MaxSkipped == nil || len(d.Report) > 0, "max_skipped", "max_skipped counts the tests of a report, and this claim has none", needsReport)
	d.require(d.MinTests >= 0, "min_tests", "min_tests is below 0", "write a count")
	d.require(lo.FromPtr(d.MaxSkipped) >= 0, "max_skipped", "max_skipped is below 0", "write a count, or remove it to allow any number")
}

// raisesSkips reports whether a change of max_skipped allows more.
func raisesSkips(was, is *int) bool { return was != nil && (is == nil || *is > *was) }
