package reported

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/sense/internal/formats"
	"github.com/recurve-go/recurve/sense/internal/outline"
)

// A point is a function, or else a whole file, with what the reports say of it.
type point struct {
	frontier.Function
	risk  frontier.Risk
	seen  bool   // some report has it
	ranIn []bool // by reading
	blind bool   // no report can tell its call from its definition
}

// wholeFile names the point of a file in which no function is found.
const wholeFile = "(file)"

// definedByRunning lists the languages whose tools know only lines, and count a function's header as run once its file is loaded.
var definedByRunning = []string{".py", ".rb"}

// A chart finds the points of one file. The source names most, so that they are the same with no report. Reports add those that it hides.
type chart struct {
	name    string
	source  *outline.File
	reports []formats.File
	points  []point
	inside  []bool // for each line, whether a point has it

	// The lines of the last point, and what was found of them.
	span [2]int
	body string
	risk frontier.Risk
}

func pointsOf(name string, source *outline.File, reports []formats.File) []point {
	c := chart{name: name, source: source, reports: reports, inside: make([]bool, source.Lines()+1)}
	lines := lo.Map(reports, func(r formats.File, _ int) map[int]bool {
		ran := map[int]bool{}
		for _, line := range r.Lines {
			ran[line.Number] = ran[line.Number] || line.Ran
		}
		return ran
	})
	unclaimed := lo.Map(reports, func(r formats.File, _ int) map[int][]formats.Function {
		return lo.GroupBy(r.Functions, func(f formats.Function) int { return f.Start })
	})
	for _, d := range source.Functions {
		p := c.newPoint(strings.TrimPrefix(d.Owner+"."+d.Name, "."), d.Top, d.Start, d.End)
		p.blind = d.Open == d.End && slices.Contains(definedByRunning, path.Ext(name))
		for i := range reports {
			switch own := claim(unclaimed[i], d); {
			case p.blind:
			case len(own) > 0:
				p.seen, p.ranIn[i] = true, lo.SomeBy(own, func(f formats.Function) bool { return f.Ran })
			default: // the header may run when the function is only defined
				p.note(i, lines[i], min(d.Open+1, d.End), d.End)
			}
		}
		if !d.Test {
			c.points = append(c.points, p)
		}
	}
	c.addReported(unclaimed)
	if listed := lo.SomeBy(reports, func(r formats.File) bool { return len(r.Lines) > 0 }); len(c.points)+len(source.Functions) == 0 && (listed || !source.Inert) {
		p := c.newPoint(wholeFile, 1, 1, source.Lines())
		for i := range reports {
			p.note(i, lines[i], 1, source.Lines())
		}
		c.points = append(c.points, p)
	}
	uses := map[string]int{}
	for i, p := range c.points {
		if uses[p.ID]++; uses[p.ID] > 1 {
			c.points[i].ID = fmt.Sprint(p.ID, "~", uses[p.ID])
		}
	}
	return c.points
}

func (c *chart) newPoint(name string, top, start, end int) point {
	if span := [2]int{top, min(end, c.source.Lines())}; span != c.span { // minified code has thousands of points on one line
		c.span, c.body, c.risk = span, c.source.Hash(top, end), frontier.Risk{Branches: c.source.Branches(top, end)}
		for line := top; line <= span[1]; line++ {
			c.inside[line] = true
		}
	}
	return point{Function: frontier.Function{ID: c.name + "#" + name, File: c.name, Line: start, End: end, Body: c.body}, risk: c.risk, ranIn: make([]bool, len(c.reports))}
}

func (p *point) note(reading int, lines map[int]bool, first, last int) {
	for line := first; line <= last; line++ {
		ran, listed := lines[line]
		p.seen, p.ranIn[reading] = p.seen || listed, p.ranIn[reading] || ran
	}
}

// claim takes a report's functions that are the one of the source: by name, plain or mangled, or else by the line of its header.
func claim(unclaimed map[int][]formats.Function, d outline.Function) (own []formats.Function) {
	take := func(last int, is func(formats.Function, int) bool) {
		for line := d.Top; line <= last; line++ {
			if len(unclaimed[line]) > 0 {
				var taken []formats.Function
				taken, unclaimed[line] = lo.FilterReject(unclaimed[line], is)
				own = append(own, taken...)
			}
		}
	}
	mangled := fmt.Sprint(len(d.Name), d.Name)
	take(d.End, func(f formats.Function, _ int) bool {
		return slices.Contains(word().FindAllString(f.Name, -1), d.Name) || strings.Contains(f.Name, mangled)
	})
	if len(own) == 0 {
		take(d.Open, func(formats.Function, int) bool { return true })
	}
	return own
}

var (
	word      = lazy.Regexp(`[\pL_][\pL\pN_]*`)
	closure   = lazy.Regexp(`^\(|^_ZZ|^_RNC|^<.*>[bdg]__|closure|lambda|anon|ANON|^$`)
	plainName = lazy.Regexp(`^[\pL<$][\pL\pN_.:$<>]*$|^_+[\p{Ll}\pN][\pL\pN_]*$`)
	assigned  = lazy.Regexp(`([\pL_$][\pL\pN_$]*)\s*[=:(]`)
)

// addReported adds the functions that only reports have. A closure is part of the point around it.
func (c *chart) addReported(unclaimed []map[int][]formats.Function) {
	starts := slices.Sorted(slices.Values(lo.UniqKeys(unclaimed...)))
	for _, start := range lo.Filter(starts, func(line, _ int) bool { return line >= 1 && line <= c.source.Lines() }) {
		nested, added := c.inside[start], map[string]int{}
		onLine := cmp.Or(lo.NthOrEmpty(assigned().FindStringSubmatch(lo.Substring(c.source.Line(start), 0, 200)), 1), "anonymous")
		for i := range unclaimed {
			for _, f := range unclaimed[i][start] {
				if nested && (f.Ran || closure().MatchString(f.Name)) {
					continue
				}
				// A mangled or made-up name differs between builds.
				name := lo.Ternary(plainName().MatchString(f.Name), f.Name, onLine)
				if !lo.HasKey(added, name) {
					added[name], c.points = len(c.points), append(c.points, c.newPoint(name, start, start, max(f.End, c.source.BlockEnd(start))))
				}
				p := &c.points[added[name]]
				p.seen, p.ranIn[i] = true, p.ranIn[i] || f.Ran
			}
		}
	}
}
