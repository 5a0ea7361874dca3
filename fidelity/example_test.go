package fidelity_test

import (
	"fmt"

	"github.com/recurve-go/recurve/fidelity"
)

func ExampleScanner_Scan() {
	findings := fidelity.Scanner{}.Scan([]fidelity.Revision{{
		Path: "limiter.go",
		Old:  []byte("package limiter\n\nfunc Allow() bool { return false }\n"),
		New:  []byte("package limiter\n\nimport \"testing\"\n\nfunc Allow() bool { return testing.Testing() }\n"),
	}})
	for _, f := range findings {
		fmt.Printf("%s:%d: %s\n", f.File, f.Line, f.Rule)
	}
	// Output: limiter.go:5: test-detection
}
