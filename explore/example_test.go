package explore_test

import (
	"fmt"

	"github.com/recurve-go/recurve/explore"
)

func ExampleScore() {
	killed, survived := explore.Trial{Outcome: explore.Killed}, explore.Trial{Outcome: explore.Survived}
	conjecture := explore.Score(false, []explore.Attempt{
		{Name: "random inputs", Kind: "fuzz", Decoy: killed, Real: survived},
		{Name: "spares its decoy", Kind: "partial-proof", Decoy: survived}, // so it counts for nothing
	})
	fmt.Println(conjecture.Standing, conjecture.ByKind, conjecture.Strength)
	// Output: SURVIVING map[fuzz:1] 2
}
