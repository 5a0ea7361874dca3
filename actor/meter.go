package actor

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve/internal/preset"
)

// cacheDiscount is how many tokens read from a cache count as one. An agent
// reads its whole context again at every step, so at full weight they would be all that a budget measured.
const cacheDiscount = 10

// mostKeys bounds the memory for counts that may be repeated. Repeats follow closely.
const mostKeys = 1024

// A meter adds up what an agent reports.
type meter struct {
	price preset.Price
	total Usage
	seen  map[string]bool
}

func (m *meter) count(c preset.Count, fields gjson.Result) {
	input, output := sum(fields, c.Input)+sum(fields, c.Cached)/cacheDiscount, sum(fields, c.Output)
	usage := Usage{int64(input + output), sum(fields, c.Dollars)}
	if usage == (Usage{}) {
		return
	}
	if usage.Dollars == 0 {
		usage.Dollars = (input*m.price.Input + output*m.price.Output) / 1e6
	}
	if c.Total {
		m.total = Usage{cmp.Or(usage.Tokens, m.total.Tokens), usage.Dollars} // a total may have only the cost
	} else if !m.repeats(words(fields, c.Key)) {
		m.total = m.total.Plus(usage)
	}
}

func (m *meter) repeats(key string) bool {
	if key = oneLine(key); key == "" || m.seen[key] {
		return key != ""
	}
	if m.seen == nil || len(m.seen) >= mostKeys {
		m.seen = map[string]bool{}
	}
	m.seen[key] = true
	return false
}

// asNumber undoes the rounding of prose, as in 2.3k.
var asNumber = strings.NewReplacer(",", "", "k", "e3", "M", "e6")

// sum is never below 0, nor so large that adding it up overflows.
func sum(fields gjson.Result, paths []string) (total float64) {
	const most = 1e12
	for _, path := range paths {
		path, minus := strings.CutPrefix(path, "-")
		for _, value := range fields.Get(path).Array() {
			switch n, _ := strconv.ParseFloat(asNumber.Replace(value.String()), 64); {
			case n > 0 && minus:
				total -= min(n, most)
			case n > 0:
				total += min(n, most)
			}
		}
	}
	return max(total, 0)
}
