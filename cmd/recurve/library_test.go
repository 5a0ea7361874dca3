package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/samber/lo"
)

// TestLibraryExample builds the page's program in a module of its own, where it can import nothing internal, and runs it.
func TestLibraryExample(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```text\n(.*?)```").FindSubmatch(lo.Must(os.ReadFile("../../docs/library.md")))
	params := scriptParams(t)
	setUp := params.Setup
	params.Files = []string{"testdata/library.txtar"}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SOURCE", lo.Must(filepath.Abs("../..")))
		lo.Must0(os.WriteFile(filepath.Join(env.WorkDir, "main.go"), blocks[1], 0o644))
		lo.Must0(os.WriteFile(filepath.Join(env.WorkDir, "output"), blocks[2], 0o644))
		return setUp(env)
	}
	testscript.Run(t, params)
}
