package sense

import (
	"path"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense/internal/reported"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A Fence is a [Referee] as plain data, to keep for when there is no time to open its tree.
// It knows all that is closed in that tree, but of a new file only some.
type Fence struct {
	Protect, Unprotect, Modules []string
	Files, Folders, Packages    map[string]string
	OnlyGo                      bool // no other runner may take a new file for its own
}

// Fence returns the referee as plain data.
func (r *Referee) Fence() Fence {
	others := lo.SomeBy(append(lo.Keys(Runners()), reported.Name), func(name string) bool { return r.runners.Project(name) != nil })
	return Fence{r.settings.Protect, r.settings.Unprotect, r.modules, r.files, r.folders, r.packages, !others}
}

// Boundary is the fence as a predicate over paths.
func (f Fence) Boundary(name string) string {
	settings := claims.Settings{Protect: f.Protect, Unprotect: f.Unprotect}
	r := Referee{settings: settings, runners: &runner.Set{}, files: f.Files, folders: f.Folders, packages: f.Packages, modules: f.Modules}
	return r.Boundary(name)
}

// Leaves reports whether a file can be added to the tree, whose files are base, for all that its name shows. If not, only a review can tell.
func (f Fence) Leaves(base world.Files, name string) bool {
	added := world.Change{Path: name, New: world.File{Path: name, Mode: "100644"}}
	known := path.Ext(name) == ".go" || f.OnlyGo && path.Base(name) != "go.mod"
	return known && len(world.Boundary(f.Boundary).Crossings(base, []world.Change{added})) == 0
}
