// Package check judges what has been read or measured against a claim's check.
// It runs nothing, and knows nothing of git.
package check

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/text"
)

// A State is how a check came out.
type State int

// The states. The zero one is no pass.
const (
	Unknown State = iota // it could not be measured
	Missing              // it could not be measured, since the tree does not provide what it measures
	Owed                 // it waits for the owner
	Unmet
	Met
)

// A Verdict says how a check came out and, unless it is met, what to do about that.
type Verdict struct {
	State  State
	Reason string
	Detail string // the places at fault, or what a command printed
}

// Saying returns a verdict of this state.
func (s State) Saying(format string, args ...any) Verdict {
	return Verdict{State: s, Reason: fmt.Sprintf(format, args...)}
}

// With adds the first of some lines as the detail.
func (v Verdict) With(lines ...string) Verdict {
	const most = 30
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	v.Detail = strings.Join(lines, "\n")
	return v
}

// number reads a decimal exactly, so that 0.1 and 0.2 add up to 0.3.
func number(written string) (*big.Rat, bool) {
	const longest = 400
	if n, err := strconv.ParseInt(written, 10, 64); err == nil {
		return big.NewRat(n, 1), true
	}
	if len(written) > longest || !text.Number().MatchString(written) {
		return nil, false
	}
	return new(big.Rat).SetString(written)
}

// exact is the decimal that a float is written as.
func exact(f float64) *big.Rat { return lo.Must(number(strconv.FormatFloat(f, 'g', -1, 64))) }

func show(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}

// outside says which bound a number misses, as in "at most 5"; or "".
func outside(b claims.Bounds, n *big.Rat) string {
	for _, bound := range []struct {
		words  string
		limit  *float64
		misses []int
	}{{"at least", b.Min, []int{-1}}, {"at most", b.Max, []int{1}}, {"above", b.Above, []int{-1, 0}}, {"below", b.Below, []int{0, 1}}} {
		if bound.limit != nil && lo.Contains(bound.misses, n.Cmp(exact(*bound.limit))) {
			return bound.words + " " + show(exact(*bound.limit))
		}
	}
	return ""
}
