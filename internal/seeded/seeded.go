// Package seeded runs rapid properties so that every run tries the same cases.
package seeded

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seed = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}
	return flag.Set("rapid.seed", "1")
})

// Check is [rapid.Check] with a fixed seed, unless -rapid.seed or RAPID_SEED gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := seed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

// Examples draws n fixed values, for a property too slow for a hundred cases.
func Examples[V any](n int, g *rapid.Generator[V]) []V {
	values := make([]V, n)
	for i := range values {
		values[i] = g.Example(i)
	}
	return values
}
