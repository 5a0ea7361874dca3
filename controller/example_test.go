package controller_test

import (
	"fmt"

	"github.com/recurve-go/recurve/controller"
)

func ExampleDecide() {
	var history []controller.Vector
	for _, open := range []int{3, 2, 2, 2} {
		history = append(history, controller.Vector{Open: open})
		decision := controller.Decide(history, controller.DefaultLimits)
		fmt.Println(open, decision.Verdict, decision.Reason)
	}
	// Output:
	// 3 CONTINUE best
	// 2 CONTINUE best
	// 2 CONTINUE stall
	// 2 STOP-REVERT flat
}
