// Package fidelity asks whether a tree is true to its goal, beyond passing its checks.
package fidelity

import (
	"slices"

	"github.com/recurve-go/recurve/claims"
)

// An Observation is how one claim's check ended.
type Observation struct {
	Kind   claims.Kind
	Failed bool // it ran and failed; one that could not run shows nothing
}

// Accepts reports whether the tree accepted the behaviour that the claim forbids.
func (o Observation) Accepts() bool { return o.Kind == claims.Never && o.Failed }

// Divergent reports whether any counterexample was accepted.
func Divergent(observed []Observation) bool {
	return slices.ContainsFunc(observed, Observation.Accepts)
}
