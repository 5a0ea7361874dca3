package frontier_test

import (
	"fmt"

	"github.com/recurve-go/recurve/frontier"
)

func ExampleRank() {
	points := []frontier.Point{
		{ID: "limiter.go#Allow", State: frontier.Covered, Risk: frontier.Risk{Branches: 9}},
		{ID: "limiter.go#name", State: frontier.Uncovered},
		{ID: "limiter.go#Reset", State: frontier.Uncovered, Risk: frontier.Risk{Branches: 4, Exported: true}},
	}
	for i := range points {
		points[i].Weigh()
	}
	frontier.Rank(points)
	for _, point := range points {
		fmt.Println(point.State, point.ID)
	}
	// Output:
	// uncovered limiter.go#Reset
	// uncovered limiter.go#name
	// covered limiter.go#Allow
}
