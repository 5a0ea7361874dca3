package pytest

import (
	"path"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/engine"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

func (l *layout) runsDoctests(name string) bool {
	return strings.Contains(strings.Join(l.homes[l.Home(name)].words("addopts"), " "), "--doctest-modules")
}

func (l *layout) Refuses(r fidelity.Revision) string {
	base, dir := path.Base(r.Path), path.Dir(r.Path)
	switch {
	case l.isForeign(r.Path):
	case base == "conftest.py" && r.Old == nil && l.tested[dir]:
		return "it would run around the existing tests"
	case l.marksHome(r.Path) && l.homes[dir] == nil && dir != "." && l.tested[dir]:
		return "it moves existing tests into another project"
	case l.runsDoctests(r.Path) && engine.LosesExample(r) != "":
		return engine.LosesExample(r)
	case slices.Contains(sharedFiles, base) && r.Link:
		return "it is a link, so what it tells pytest is unknown"
	case slices.Contains(sharedFiles, base):
		now, err := readSections(base, r.New)
		if err != nil {
			return "it does not parse, so what it tells pytest is unknown: " + err.Error()
		}
		was, _ := readSections(base, r.Old)
		if section := was.changed(now); section != "" {
			return "it changes [" + section + "], which decides how the tests run"
		}
	}
	return ""
}

var moduleSuffix = lazy.Regexp(`(/__init__)?(\.py|(\.[^./]+)?\.(so|pyd))$`)

// Hiding follows Python's imports: a package, a link or a compiled module comes before a module of its name,
// any of them before a folder with no __init__.py, and the top of a project before other folders on the path.
func (l *layout) Hiding(added fidelity.Revision) func(file string) bool {
	module := moduleSuffix().ReplaceAllString(added.Path, "")
	if module == added.Path && !added.Link {
		return func(string) bool { return false }
	}
	// What is added among the tests is only an offer, and pytest finds a conftest.py by its path.
	top := l.topLevel(module + ".py")
	isTop := top != "" && top != "conftest" && l.Role(module+".py") == runner.Source
	return func(file string) bool {
		other := strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
		return other == module || paths.Within(file, module) && !paths.Within(added.Path, module) ||
			isTop && path.Base(other) == top && !l.files.Find(path.Join(path.Dir(other), "__init__.py")).Exists()
	}
}
