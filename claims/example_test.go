package claims_test

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

func ExampleDiff() {
	load := func(suite string) *claims.Contract {
		return lo.Must(claims.Load(claims.Files{claims.SettingsFile: []byte("version: 1"), claims.SuiteFile("limiter"): []byte(suite)}))
	}
	old := load("claims: [{id: LIM-1, says: The 101st request gets 429., test: . TestOverLimit}]")
	now := load("claims: [{id: LIM-1, says: The 101st request gets 429., test: . TestOverLimit, optional: true}]")
	for _, change := range claims.Diff(old, now) {
		fmt.Printf("%s (weakens: %t)\n", change.What, change.Weakens)
	}
	// Output:
	// claim LIM-1: optional changes from false to true (weakens: true)
}
