package sense

import (
	"slices"

	"github.com/recurve-go/recurve/claims"
)

// A baseline is taken for its ledger, which says nothing of a guard that passes. That silence is the strictest
// reading, since the guard's next failure is a regression. So a pass that is stale, or was luck, excuses nothing.

// doubts reports whether a [Wary] measurement runs a check again even though it passed on the same inputs.
func (m *Measurement) doubts(c claims.Claim) bool {
	return m.Rigour == Wary && (c.Kind != claims.Guard || c.Tests.Subtests() || slices.ContainsFunc(m.Contract.Claims, func(other claims.Claim) bool {
		// What goes into the ledger for the other claim rests on this one, or on its traces.
		return slices.Contains(other.Needs, c.ID) || other.Coverage != nil || other.Wired != nil
	}))
}

// discovering is the rigour for runners that must run their tests to list them, and so reuse all or nothing.
// The ledger keeps only the captured tests that they list.
func (m *Measurement) discovering() Rigour {
	listed := slices.ContainsFunc(m.Contract.Ledger.Captured, func(c claims.Capture) bool { return c.Guard().Tests.Runner != "" })
	if m.Rigour == Wary && listed || slices.ContainsFunc(m.Contract.Claims, func(c claims.Claim) bool { return c.Tests.Runner != "" && m.doubts(c) }) {
		return Anew
	}
	return m.Rigour
}
