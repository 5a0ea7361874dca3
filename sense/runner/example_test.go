package runner_test

import (
	"fmt"

	"github.com/recurve-go/recurve/sense/runner"
)

func ExampleIsTestData() {
	for _, name := range []string{"parser/testdata/input.json", "parser/want.golden", "parser/parser.go"} {
		fmt.Println(name, runner.IsTestData(name))
	}
	// Output:
	// parser/testdata/input.json true
	// parser/want.golden true
	// parser/parser.go false
}
