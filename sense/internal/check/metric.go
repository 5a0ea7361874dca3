package check

import (
	"math/big"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// Metric judges what a command printed against the check's bounds.
func Metric(c claims.Metric, stdout string) Verdict {
	values, fault := readMetric(c, stdout)
	if len(values) == 0 {
		return fault
	}
	for _, value := range values {
		if want := outside(c.Bounds, value); want != "" {
			return Unmet.Saying("%s is %s; it must be %s", c.Name(), show(value), want)
		}
	}
	return Met.Saying("%s is %s", c.Name(), show(worst(c, values)))
}

// Tolerated judges output that meets the bounds against what the same command printed on the base.
func Tolerated(c claims.Metric, stdout, base string) Verdict {
	values, fault := readMetric(c, stdout)
	if len(values) == 0 {
		return fault
	}
	before, fault := readMetric(c, base)
	value := worst(c, values)
	switch {
	case fault.State == Missing && c.IsSet():
		return Met.Saying("%s is %s, and the base has no value to compare with", c.Name(), show(value))
	case len(before) == 0:
		return Unknown.Saying("there is nothing to compare with: on the base, %s", fault.Reason)
	}
	was := worst(c, before)
	slack := new(big.Rat).Mul(new(big.Rat).Abs(was), exact(float64(*c.Tolerance)))
	limit := new(big.Rat).Sub(was, slack.Mul(slack, big.NewRat(int64(c.Prefers()), 100)))
	if value.Cmp(limit) == -c.Prefers() {
		return Unmet.Saying("%s is %s, and was %s on the base; within %v%%, it must be %s %s",
			c.Name(), show(value), show(was), *c.Tolerance, lo.Ternary(c.Prefers() < 0, "at most", "at least"), show(limit))
	}
	return Met.Saying("%s is %s, and was %s on the base", c.Name(), show(value), show(was))
}

func worst(c claims.Metric, sorted []*big.Rat) *big.Rat {
	return sorted[lo.Ternary(c.Prefers() > 0, 0, len(sorted)-1)]
}

// readMetric returns the values that count, in order, or else why there is none.
// Every result of a benchmark counts, or for a timing their median. So printing more of them gains little.
func readMetric(c claims.Metric, stdout string) ([]*big.Rat, Verdict) {
	if c.JSON != "" {
		return readJSON(c.JSON, stdout)
	}
	values, fault := readBench(c, stdout)
	slices.SortFunc(values, (*big.Rat).Cmp)
	if len(values) == 0 || !c.IsTimed() {
		return values, fault
	}
	least, most := values[0], values[len(values)-1]
	if most.Cmp(new(big.Rat).Add(least, least)) > 0 {
		return nil, Unknown.Saying("%s ranges from %s to %s, which is too unsteady to judge; measure it for longer", c.Name(), show(least), show(most))
	}
	median := new(big.Rat).Add(values[len(values)/2], values[(len(values)-1)/2])
	return []*big.Rat{median.Quo(median, big.NewRat(2, 1))}, fault
}

// readJSON takes the whole output or, where other lines surround it, the one line that has the key.
func readJSON(key, stdout string) ([]*big.Rat, Verdict) {
	documents := []string{strings.TrimPrefix(stdout, "\uFEFF")}
	if !gjson.Valid(documents[0]) {
		documents = lo.Filter(strings.Split(documents[0], "\n"), func(line string, _ int) bool {
			return strings.HasPrefix(line, "{") && gjson.Valid(line)
		})
	}
	found := lo.FilterMap(documents, func(document string, _ int) (gjson.Result, bool) {
		value := gjson.Get(document, key)
		return value, value.Exists()
	})
	switch {
	case len(documents) == 0:
		return nil, Missing.Saying("the command prints no JSON; have it print an object with %s, and all else to stderr", key)
	case len(found) == 0:
		return nil, Missing.Saying("the command's JSON has no %s; have it print that key", key)
	case len(found) > 1:
		return nil, Unknown.Saying("the command prints %s on %d lines; have it print one", key, len(found))
	}
	if lo.SomeBy(documents, func(document string) bool { return Repeats(document, key) }) {
		return nil, Unknown.Saying("the command's JSON has %s twice; have it print that key once", key)
	}
	if value, ok := number(lo.Ternary(found[0].Type == gjson.String, found[0].Str, found[0].Raw)); ok {
		return []*big.Rat{value}, Verdict{}
	}
	return nil, Missing.Saying("%s is %s, which is no number; have the command print one", key, text.Quote(found[0].String()))
}

var processors = lazy.Regexp(`^(-\d+)?$`)

func readBench(c claims.Metric, stdout string) (values []*big.Rat, fault Verdict) {
	var pkg string
	var sources []string
	for line := range strings.Lines(stdout) {
		fields := strings.Fields(line)
		if len(fields) == 2 && fields[0] == "pkg:" {
			pkg = fields[1] + " "
		}
		if len(fields) < 4 || !strings.HasPrefix(fields[0], c.Bench) || !processors().MatchString(fields[0][len(c.Bench):]) {
			continue
		}
		sources = lo.Union(sources, []string{pkg + fields[0]})
		for pair := range slices.Chunk(fields[2:], 2) {
			if len(pair) < 2 || pair[1] != c.BenchUnit() {
				continue
			}
			value, ok := number(pair[0])
			if !ok {
				return nil, Missing.Saying("%s reports %s %s, which is no number; have each of its results be one", c.Bench, text.Quote(pair[0]), pair[1])
			}
			values = append(values, value)
		}
	}
	switch {
	case len(sources) == 0:
		return nil, Missing.Saying("the command prints no result of %s; have it run that benchmark", c.Bench)
	case len(sources) > 1:
		return nil, Unknown.Saying("%s stands for %s; have the command run only one", c.Bench, text.List(sources, 3))
	case len(values) == 0:
		return nil, Missing.Saying("%s reports no %s; for allocations, pass -benchmem", c.Bench, c.BenchUnit())
	}
	return values, Verdict{}
}
