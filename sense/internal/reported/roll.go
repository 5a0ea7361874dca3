package reported

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense/internal/formats"
)

// A Roll counts the tests of a check by name.
type Roll map[string]Tally

// A Tally is of the tests that share a name.
type Tally struct{ Ran, Failed, Skipped int }

// rollOf leaves out what did not start: a file that fails to load is listed under a name that goes once it loads.
func rollOf(tests []formats.Test) Roll {
	roll := Roll{}
	for _, test := range tests {
		tally := roll[test.Name]
		switch test.Verdict {
		case formats.Unstarted:
			continue
		case formats.Skipped:
			tally.Skipped++
		case formats.Failed:
			tally.Failed++
			fallthrough
		default:
			tally.Ran++
		}
		roll[test.Name] = tally
	}
	return roll
}

var number = lazy.Regexp(`0x[[:xdigit:]]+|\d+`)

// Call holds a roll to an earlier one. It says which tests are lost, or "", and returns the roll that
// later trees answer to, which still has them. The name of a test that passed may change in its numbers, such as a line or an address.
func (now Roll) Call(before Roll) (next Roll, lost string) {
	shape := func(name string) string { return number().ReplaceAllString(name, "0") }
	fresh := map[string]int{}
	for name, tally := range now {
		fresh[shape(name)] += max(0, tally.Ran-before[name].Ran)
	}
	next = lo.Assign(now)
	var skipping, gone []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		was, is := before[name], now[name]
		switch missing := was.Ran - is.Ran; {
		case missing <= 0:
		case is.Skipped > was.Skipped:
			next[name], skipping = was, append(skipping, name)
		case was.Failed == 0 && fresh[shape(name)] >= missing:
			fresh[shape(name)] -= missing
		default:
			next[name], gone = was, append(gone, name)
		}
	}
	const named = 3
	switch {
	case len(skipping) > 0:
		lost = "skipped now, and ran before: " + text.List(skipping, named)
	case len(gone) > 0:
		lost = "gone from the report, and ran before: " + text.List(gone, named)
	}
	return next, lost
}
