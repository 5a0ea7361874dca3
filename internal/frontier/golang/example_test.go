package golang_test

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/golang"
)

func ExampleNewSaboteur() {
	source := []byte("package limiter\n\nfunc Over(n int) bool { return n > 100 }\n")
	surface := golang.NewSurface([]*golang.File{golang.Parse("limiter.go", "", source)})
	saboteur := lo.Must(golang.NewSaboteur(surface, "limiter.go", source, func(int32) bool { return true }))
	for _, mutant := range saboteur.Mutants {
		fmt.Println(mutant.Point, mutant.Change)
	}
	// Output:
	// limiter.go#Over the body is gutted
	// limiter.go#Over > becomes <=
	// limiter.go#Over > becomes >=
}
