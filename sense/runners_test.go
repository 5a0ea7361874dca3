package sense

import (
	"slices"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/runner"
)

func TestTheContractKnowsEveryRunner(t *testing.T) {
	names := slices.Sorted(slices.Values(lo.Map(runners, func(r runner.Runner, _ int) string { return r.Name() })))
	if !slices.Equal(names, claims.Runners()) {
		t.Errorf("sense/runners.go has %v, and claims/runners.go has %v", names, claims.Runners())
	}
}
