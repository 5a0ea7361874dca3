package cli

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

var styles = map[report.Tone]func(...string) string{
	report.Good: good, report.Bad: bad, report.Warn: warn, report.Info: neutral, report.Turning: warn, report.Plain: faint,
}

func word[S ~string](s S) string {
	if style, ok := styles[report.Tones[string(s)]]; ok {
		return style(string(s))
	}
	return string(s)
}

// table prints rows with their columns lined up. One long cell does not widen its column.
func (s *screen) table(indent string, rows [][]string) {
	const widest = 60
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(ansi.StringWidth(cell), widest))
		}
	}
	var lines []string
	for _, row := range rows {
		row = lo.DropRightWhile(row, func(cell string) bool { return ansi.StringWidth(cell) == 0 })
		cells := lo.Map(row, func(cell string, i int) string {
			return cell + strings.Repeat(" ", max(0, widths[i]-ansi.StringWidth(cell)))
		})
		lines = append(lines, strings.TrimRight(indent+strings.Join(cells, "  "), " "))
	}
	if len(lines) > 0 {
		s.say("%s", strings.Join(lines, "\n"))
	}
}

func claimRow(r *sense.Result, _ int) []string {
	note := r.Reason
	switch {
	case r.Accepted():
		note = "counterexample accepted: " + note
	case r.Counts == sense.CountRegressed:
		note = "regressed: " + note
	case r.Status == sense.Green && r.SeenRed != "":
		note = "seen RED: " + r.SeenRed
	case r.Status == sense.Green:
		note = ""
	}
	return []string{word(r.Status), text.Line(r.ID), text.Line(note + lo.Ternary(r.Claim.Optional, " (optional)", ""))}
}

// evidence prints claims with what their checks said. Output that several share is shown once.
func (s *screen) evidence(results []*sense.Result) {
	const mostClaims, mostOutput = 10, 1500
	shown := map[string]bool{"": true}
	for _, r := range lo.Slice(results, 0, mostClaims) {
		if s.table("  ", [][]string{claimRow(r, 0)}); !shown[r.Output] {
			s.say("%s", text.Indent(text.Shorten(r.Output, mostOutput), 6))
		}
		shown[r.Output] = true
	}
	if len(results) > mostClaims {
		s.say("  and %d more; `recurve matrix --json` has them all", len(results)-mostClaims)
	}
}

func (s *screen) points(points []frontier.Point) {
	s.table("  ", lo.Map(points, func(p frontier.Point, _ int) []string {
		place := lo.Ternary(p.Line > 0, "line "+strconv.Itoa(p.Line), "")
		why := strings.Join(p.Reasons, ", ")
		if len(p.Claims) > 0 {
			why = "run by " + text.List(p.Claims, 2)
		}
		return []string{strconv.Itoa(p.Weight), word(p.State), text.Line(p.ID), place, faint(text.Line(why))}
	}))
}

func (s *screen) referee(paths map[string][]string) {
	s.say("No agent may change:")
	for _, why := range slices.Sorted(maps.Keys(paths)) {
		s.say("  %s %s", text.List(paths[why], 4), faint("("+why+")"))
	}
}

// tally writes how often each word occurs, in the given order.
func tally[S ~string](words []S, order ...S) string {
	counts := lo.CountValues(words)
	return strings.Join(lo.FilterMap(order, func(w S, _ int) (string, bool) { return strconv.Itoa(counts[w]) + " " + string(w), counts[w] > 0 }), ", ")
}
