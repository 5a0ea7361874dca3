package check_test

import (
	"strings"
	"testing"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/internal/check"
)

func results(values ...string) (out string) {
	for _, value := range values {
		out += "BenchmarkA-8 \t 100\t " + value + " ns/op\t " + value + " allocs/op\n"
	}
	return out
}

func TestMetric(t *testing.T) {
	ten := claims.Bounds{Max: new(10.0)}
	time, allocs := claims.Metric{Bench: "BenchmarkA", Bounds: ten}, claims.Metric{Bench: "BenchmarkA", Unit: "allocs/op", Bounds: ten}
	key := claims.Metric{JSON: "a.b", Bounds: claims.Bounds{Above: new(0.1), Below: new(0.3)}}
	for _, c := range []struct {
		metric claims.Metric
		stdout string
		state  check.State
		words  string
	}{
		{time, results("9", "12", "10"), check.Met, "is 10"},
		{time, results("10", "11"), check.Unmet, "is 10.5; it must be at most 10"},
		{time, results("1", "1", "1", "50"), check.Unknown, "ranges from 1 to 50"},
		{time, "BenchmarkAB-8 1 1 ns/op\nBenchmarkA/x-8 1 1 ns/op\nPASS", check.Missing, "no result of BenchmarkA"},
		{time, "pkg: x\n" + results("1") + "pkg: y\n" + results("1"), check.Unknown, "stands for x BenchmarkA-8, y BenchmarkA-8"},
		{time, results("NaN"), check.Missing, "which is no number"},
		{allocs, results("1", "+Inf"), check.Missing, `reports "+Inf" allocs/op`},
		{allocs, "BenchmarkA-8 1 1 ns/op", check.Missing, "reports no allocs/op"},
		{allocs, results("1", "1", "11"), check.Unmet, "is 11"},
		{key, "\uFEFF{\r\n \"a\": {\"b\": 0.2}\r\n}\r\n", check.Met, "is 0.2"},
		{key, "> npm run bench\n{\"log\": 1}\n{\"a\": {\"b\": \"0.25\"}}\nDone.", check.Met, "is 0.25"},
		{key, `{"a": {"b": 0.1}}`, check.Unmet, "must be above 0.1"},
		{key, `{"a": {"b": 3e-1}}`, check.Unmet, "must be below 0.3"},
		{key, "{\"a\": {\"b\": 9}}\n{\"a\": {\"b\": 0.2}}", check.Unknown, "on 2 lines"},
		{key, `{"a": {"b": null}}`, check.Missing, "no number"},
		{key, `{"a": {"b": 0.2}`, check.Missing, "no JSON"},
		{key, "", check.Missing, "no JSON"},
	} {
		if v := check.Metric(c.metric, c.stdout); v.State != c.state || !strings.Contains(v.Reason, c.words) {
			t.Errorf("%q: got state %d, %q; want %d, %q", c.stdout, v.State, v.Reason, c.state, c.words)
		}
	}
}

func TestTolerance(t *testing.T) {
	lower := claims.Metric{JSON: "n", Tolerance: new(claims.Percent(10)), Better: "lower"}
	higher := claims.Metric{JSON: "n", Tolerance: lower.Tolerance, Bounds: claims.Bounds{Min: new(-99.0)}}
	for _, c := range []struct {
		metric    claims.Metric
		base, now string
		state     check.State
	}{
		{lower, "3", "3.3", check.Met}, {lower, "3", "3.31", check.Unmet}, {lower, "3", "1", check.Met}, {lower, "0", "1", check.Unmet},
		{higher, "-10", "-11", check.Met}, {higher, "-10", "-11.1", check.Unmet}, {higher, "10", "99", check.Met},
		{lower, "null", "1", check.Unknown}, {higher, "null", "1", check.Met}, {higher, "1", "null", check.Missing},
	} {
		if v := check.Tolerated(c.metric, `{"n": `+c.now+`}`, `{"n": `+c.base+`}`); v.State != c.state {
			t.Errorf("from %s to %s: got state %d, %q; want %d", c.base, c.now, v.State, v.Reason, c.state)
		}
	}
}
