package check

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/text"
)

// Coverage judges a whole surface. A point that is deferred, or cannot be traced, is not covered.
func Coverage(c claims.Coverage, points []frontier.Point) Verdict {
	where := ""
	for _, glob := range c.Paths { // or moving code away would rid the claim of it
		if !slices.ContainsFunc(points, func(p frontier.Point) bool { return paths.Match([]string{glob}, p.File) }) {
			return nothingToCount(" in " + glob)
		}
	}
	if len(c.Paths) > 0 {
		where = " in " + text.List(c.Paths, 3)
		points = lo.Filter(points, func(p frontier.Point, _ int) bool { return paths.Match(c.Paths, p.File) })
	}
	if len(points) == 0 {
		return nothingToCount(where)
	}
	left := lo.FilterMap(points, func(p frontier.Point, _ int) (string, bool) {
		return fmt.Sprintf("%s, line %d", p.ID, p.Line), p.State != frontier.Covered && p.State != frontier.Pinned
	})
	covered, needed := len(points)-len(left), 0
	for least := exact(float64(c.Min)); big.NewRat(int64(100*needed), int64(len(points))).Cmp(least) < 0; {
		needed++
	}
	share := fmt.Sprintf("checks run %d of %s%s (%v%%)", covered, text.Count(len(points), "function"), where, float64(1000*covered/len(points))/10)
	if covered >= needed {
		return Met.Saying("%s", share)
	}
	return Unmet.Saying("%s; for %v%%, add tests of %d more", share, c.Min, needed-covered).With(left...)
}

func nothingToCount(where string) Verdict {
	return Missing.Saying("there is no function%s that recurve can trace; add the code, or correct the claim", where)
}

// Find returns the point with an id, or else the verdict of a `wired` check that names it.
func Find(id string, points []frontier.Point) (frontier.Point, Verdict, bool) {
	point, ok := lo.Find(points, func(p frontier.Point) bool { return p.ID == id })
	if ok {
		return point, Verdict{}, true
	}
	file, name, _ := strings.Cut(id, "#")
	if other, ok := lo.Find(points, func(p frontier.Point) bool { return strings.HasSuffix(p.ID, "#"+name) }); ok {
		return point, Unmet.Saying("%s has no function %s; write it there, or correct the claim if %s is meant", file, name, other.ID), false
	}
	return point, Unmet.Saying("%s has no function %s; write it", file, name), false
}

// RunBy judges a `wired` check by the claims whose traces hold its function.
func RunBy(c claims.Wired, points []frontier.Point) Verdict {
	point, fault, ok := Find(c.Function, points)
	switch {
	case !ok:
		return fault
	case slices.Contains(point.Claims, c.By):
		return Met.Saying("%s runs %s", c.By, c.Function)
	case !slices.ContainsFunc(points, func(p frontier.Point) bool { return slices.Contains(p.Claims, c.By) }):
		return Missing.Saying("%s leaves no trace; its check must build the program, run it, and let it exit normally", c.By)
	}
	return Unmet.Saying("the program that %s starts never runs %s (line %d); call it on the way that this check takes", c.By, c.Function, point.Line)
}
