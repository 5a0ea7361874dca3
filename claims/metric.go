package claims

import (
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// A Metric is a number that a command prints, in JSON or as a Go benchmark's result.
type Metric struct {
	Run       string `yaml:"run"`
	JSON      string `yaml:"json,omitempty"`
	Bench     string `yaml:"bench,omitempty"`
	Unit      string `yaml:"unit,omitempty"`
	Bounds    `yaml:",inline"`
	Tolerance *Percent `yaml:"tolerance,omitempty"`
	Better    string   `yaml:"better,omitempty"`
	Timed     *bool    `yaml:"timed,omitempty"`
}

// A Percent is a number that may be written with its sign.
type Percent float64

// BenchUnit is the column of the benchmark's result that is read.
func (m Metric) BenchUnit() string { return lo.CoalesceOrEmpty(m.Unit, "ns/op") }

// Name names the number for people.
func (m Metric) Name() string { return lo.Ternary(m.JSON != "", m.JSON, m.Bench+" "+m.BenchUnit()) }

var timeUnit = lazy.Regexp(`(^|-)(ns|us|µs|ms|s|sec)(/|$)|/(s|sec)$`)

// IsTimed reports whether other work on the machine changes the number.
func (m Metric) IsTimed() bool {
	return lo.FromPtrOr(m.Timed, m.Bench != "" && timeUnit().MatchString(m.BenchUnit()))
}

// Prefers says which way the number improves: -1 down, 1 up, or 0 if the check does not say.
func (m Metric) Prefers() int {
	floor, ceiling := m.Min != nil || m.Above != nil, m.Max != nil || m.Below != nil
	if m.Better != "" || floor == ceiling {
		return map[string]int{"lower": -1, "higher": 1}[strings.ToLower(m.Better)]
	}
	return lo.Ternary(floor, 1, -1)
}

// byMetric checks a claim with a number that a command prints.
var byMetric = &checkKind{
	key:     "metric",
	written: func(c Claim) string { return written(c.Metric) },
	validate: func(d *declared, _ Files) {
		m, s := d.Metric, d.section("metric")
		s.command(m.Run)
		s.require((m.JSON == "") != (m.Bench == ""), "bench", "a metric has exactly one of json and bench", "name its key in the JSON, or its benchmark")
		s.require(m.Bench == "" || strings.HasPrefix(m.Bench, "Benchmark") && len(strings.Fields(m.Bench)) == 1,
			"bench", text.Quote(m.Bench)+" names no benchmark", "write it as in BenchmarkParse/small, and put the unit under `unit`")
		s.require(m.Unit == "" || m.JSON == "", "unit", "only a benchmark has a unit", "remove it")
		s.require(m.IsSet() || m.Tolerance != nil, "", "any value would meet this metric", "add min, max, above, below or tolerance")
		s.require(lo.FromPtr(m.Tolerance) >= 0, "tolerance", "the tolerance is negative", "write a percentage, such as 10%")
		s.require(m.Prefers() != 0 || m.Tolerance == nil && m.Better == "", "better", "it is not clear which way this metric improves", "set better to lower or higher")
		m.validate(s)
	},
	script: func(c Claim, _ Files) string { return c.Metric.Run },
	weakens: func(was, is Claim) bool {
		a, b := was.Metric, is.Metric
		laxer := a.Tolerance != nil && (b.Tolerance == nil || *b.Tolerance > *a.Tolerance || a.Prefers() != b.Prefers())
		median := b.Bench != "" && b.IsTimed() && !a.IsTimed() // then not every result must meet the bounds
		return median || a.Run != b.Run || a.Name() != b.Name() || b.widerThan(a.Bounds) || laxer || a.IsTimed() && !b.IsTimed()
	},
}
