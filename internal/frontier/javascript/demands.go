package javascript

import (
	"slices"
	"strings"
	"time"

	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/samber/lo"
)

// A Demand is how much one test asks for.
type Demand struct {
	Line       int
	Assertions int
	Skips      []int // their lines; an only on another test is one
	Longest    time.Duration
	LongestAt  int
}

// usualTimeout is vitest's and jest's, for a test that names none.
const usualTimeout = 5 * time.Second

var skipWords = []string{"skip", "todo", "skipIf", "runIf", "fails", "failing", "xit", "xtest", "xdescribe"}

// Demands reads the tests of a file, by name.
func (s *Source) Demands() map[string]Demand {
	all, demands := declarations(s.outline()), map[string]Demand{}
	focused := lo.Filter(all, s.focuses)
	for _, test := range lo.Reject(all, func(d *declaration, _ int) bool { return d.suite }) {
		demand := demands[test.Name]
		demand.Line = test.Line
		holds := func(d *declaration) bool { return d.start <= test.start && test.end <= d.end }
		if len(focused) > 0 && !slices.ContainsFunc(focused, holds) {
			demand.Skips = append(demand.Skips, focused[0].Line)
		}
		for _, d := range all {
			if holds(d) && s.has(d, skipWords...) {
				demand.Skips = append(demand.Skips, d.Line)
			}
			if limit := s.timeout(d); holds(d) && limit > demand.Longest {
				demand.Longest, demand.LongestAt = limit, d.Line
			}
		}
		if demand.Longest == 0 {
			demand.Longest, demand.LongestAt = usualTimeout, test.Line
		}
		expressions(test.call.Args, func(e js.Expr) bool {
			s.count(&demand, e)
			return true
		})
		demands[test.Name] = demand
	}
	return demands
}

// Focused reports whether an only keeps the file's other tests from running.
func (s *Source) Focused() bool { return len(lo.Filter(declarations(s.outline()), s.focuses)) > 0 }

func (s *Source) focuses(d *declaration, _ int) bool { return s.has(d, "only", "fit", "fdescribe") }

func (s *Source) count(demand *Demand, e js.Expr) {
	call, ok := e.Data.(*js.ECall)
	if !ok {
		return
	}
	switch name := s.dotted(call.Target); {
	case lastPart(name) == "skip" || lastPart(name) == "todo":
		demand.Skips = append(demand.Skips, s.line(at(e.Loc)))
	case strings.HasPrefix(name, "expect") || strings.Contains(name, "assert"):
		demand.Assertions++
	}
}

// options reads the object that may follow a test's name.
func (s *Source) options(d *declaration) map[string]js.Expr {
	options := map[string]js.Expr{}
	for _, argument := range d.call.Args[1:] {
		switch value := argument.Data.(type) {
		case *js.ENumber:
			options["timeout"] = argument
		case *js.EObject:
			for _, p := range value.Properties {
				key, _ := constant(p.Key)
				options[key] = p.ValueOrNil
			}
		}
	}
	return options
}

func (s *Source) has(d *declaration, words ...string) bool {
	return lo.Some(slices.Concat(d.modifiers, lo.Keys(s.options(d))), words)
}

func (s *Source) timeout(d *declaration) time.Duration {
	if number, ok := s.options(d)["timeout"].Data.(*js.ENumber); ok {
		return time.Duration(number.Value * float64(time.Millisecond))
	}
	return 0
}
