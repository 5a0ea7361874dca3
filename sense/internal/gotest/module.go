package gotest

import (
	"path"
	"path/filepath"

	"github.com/samber/lo"
)

// A Module is one go.mod of the tree, with what `go list` says of it.
type Module struct {
	Dir      string
	Alone    bool              // a go.work above it does not use it
	Dirs     map[string]string // the import paths that lead into the tree, with their folders
	Packages []*Package
	Error    string // why the go command cannot load it
}

// A Package is a folder of Go code. All paths are from the tree's root.
type Package struct {
	Dir, ImportPath, Name string
	Module                string // the module's folder
	Matched               bool   // "./..." matches it in its own module

	Files, TestFiles   []string
	Assets, TestAssets []string // embedded files, and source in other languages

	Imports, TestImports []string // import paths
	Linked               []string // the tree's folders in its test binary, its own included
	Outside              []string // linked folders that are neither in the tree nor in the module cache
	Cgo                  bool     // its test binary holds C, whose reads are not logged
}

func (m *Module) env() []string { return lo.Ternary(m.Alone, []string{"GOWORK=off"}, nil) }

func (p *Project) moduleOf(dir string) *Module {
	for ; ; dir = path.Dir(dir) {
		if m, ok := lo.Find(p.Modules, func(m *Module) bool { return m.Dir == dir }); ok || dir == "." {
			return m
		}
	}
}

func (p *Project) inTree(name string) (string, bool) {
	rel, err := filepath.Rel(p.bench.Root(), name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// wholeTree is the pattern for every package of the tree, from the module's folder.
func (m *Module) wholeTree() string {
	up, _ := filepath.Rel(m.Dir, ".")
	return up + "/..."
}
