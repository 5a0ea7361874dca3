package pytest

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// A layout says what each file of a tree is to pytest.
type layout struct {
	files        world.Files
	homes        map[string]*settings // the folders that hold a project
	tested       map[string]bool      // the folders with a test file somewhere below
	environments []string
}

var (
	foreignName = lazy.Regexp(`^(\..+|node_modules|testdata|site-packages)$`)
	testsFolder = lazy.Regexp(`^(_?tests?|testing|specs?|\w+_tests|tests_\w+)$`)
	helperFile  = lazy.Regexp(`(^|/)(conftest\.py$|test_?(utils?|helpers?|lib|support)(\.py$|/))`)
	toolFile    = lazy.Regexp(`(^|/)(setup|noxfile|docs?/(source/)?conf)\.py$`)
	litter      = lazy.Regexp(`(^|/)(__pycache__/|\.(pytest|mypy|ruff)_cache/|\.hypothesis/|[^/]*\.egg-info/|\.coverage$)`)
	// What Python or pytest loads unasked.
	unasked       = lazy.Regexp(`(^|/)((site|user)customize([./]|$)|pyvenv\.cfg$)|\.pyc$`)
	entryPoints   = lazy.Regexp(`(?i)(dist|egg)-info/entry_points\.txt$`) // Python finds them in a hidden folder too, and in any letter case
	harnessModule = lazy.Regexp(`^(_?pytest|py|pluggy|coverage|unittest|recurve_\w+)$`)
)

// isForeign reports whether a file lies in a folder of what is not the project's code. A package may be named vendor or venv.
func (l *layout) isForeign(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if base := path.Base(dir); foreignName().MatchString(base) || (base == "vendor" || base == "venv") && !l.files.Find(dir+"/__init__.py").Exists() {
			return true
		}
	}
	return false
}

// isTooling spots the scripts that build or document a project. A module of a package is none, whatever its name.
func (l *layout) isTooling(name string) bool {
	return toolFile().MatchString(name) && !l.files.Find(path.Join(path.Dir(name), "__init__.py")).Exists()
}

func (l *layout) marksHome(name string) bool {
	base := path.Base(name)
	return base == "setup.py" && l.isTooling(name) || slices.Contains(sharedFiles, base) || slices.Contains(ownFiles, base) && strings.Contains(base, "pytest")
}

func readLayout(ctx context.Context, repo *world.Repo, files world.Files) (*layout, error) {
	l := &layout{files: files, homes: map[string]*settings{}, tested: map[string]bool{}}
	contents, err := repo.Read(ctx, lo.Filter(files, func(f world.File, _ int) bool { return l.marksHome(f.Path) && !l.isForeign(f.Path) })...)
	for name := range contents {
		l.homes[path.Dir(name)] = &settings{}
	}
	for home, s := range l.homes {
		s.plugin = strings.Contains(string(contents[path.Join(home, "setup.py")]), "pytest11")
		for _, base := range slices.Concat(ownFiles, sharedFiles) {
			found, _ := readSections(base, contents[path.Join(home, base)]) // pytest will say what is wrong with it
			s.take(found)
		}
	}
	for _, name := range l.having(runner.TestFile) {
		for dir := path.Dir(name); !l.tested[dir]; dir = path.Dir(dir) {
			l.tested[dir] = true
		}
	}
	return l, err
}

func (l *layout) having(role runner.Role) []string {
	return lo.FilterMap(l.files, func(f world.File, _ int) (string, bool) { return f.Path, l.Parses(f.Path) && l.Role(f.Path) == role })
}

func (*layout) Parses(name string) bool { return strings.HasSuffix(name, ".py") }

func (l *layout) Home(name string) string {
	for l.homes[name] == nil && name != "." && name != "/" {
		name = path.Dir(name)
	}
	return name
}

// topLevel is the name under which a file is imported, if it is a module or a package at the top of a project.
func (l *layout) topLevel(name string) string {
	module := strings.TrimSuffix(strings.TrimSuffix(name, "/__init__.py"), ".py")
	if home, dir := l.Home(name), path.Dir(module); module == name || dir != home && (dir != path.Join(home, "src") || l.files.Find(dir+"/__init__.py").Exists()) {
		return ""
	}
	return path.Base(module)
}

func (l *layout) Role(name string) runner.Role {
	base := path.Base(name)
	switch {
	case litter().MatchString(name):
		return runner.Litter
	case slices.ContainsFunc(l.environments, func(dir string) bool { return paths.Within(name, dir) }), entryPoints().MatchString(name):
		return runner.Harness
	case l.isForeign(name):
		return runner.Other
	case slices.Contains(ownFiles, base) || unasked().MatchString(name) || harnessModule().MatchString(l.topLevel(name)):
		return runner.Harness
	case path.Ext(name) == ".pth" && l.topLevel(strings.TrimSuffix(name, ".pth")+".py") != "": // elsewhere it is likely a model's weights
		return runner.Harness
	case !l.Parses(name) || l.isTooling(name):
		return runner.Other
	case base != "conftest.py" && l.isTest(name):
		return runner.TestFile
	case helperFile().MatchString(name) || l.inTestsFolder(name) || l.isPlugin(name):
		return runner.Support
	}
	return runner.Source
}

// isTest holds a project's own patterns to its testpaths, since one such as *.py would take in all its code.
func (l *layout) isTest(name string) bool {
	home := l.Home(name)
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(lo.Ternary(strings.Contains(pattern, "/"), "**/"+pattern, pattern), lo.Ternary(strings.Contains(pattern, "/"), name, path.Base(name)))
	}
	dirs := lo.Map(l.homes[home].words("testpaths"), func(dir string, _ int) string { return path.Join(home, dir) })
	return matches("test_*.py") || matches("*_test.py") ||
		slices.ContainsFunc(l.homes[home].words("python_files"), matches) && (len(dirs) == 0 || paths.Match(dirs, name))
}

// inTestsFolder spares a package such as django/test, which holds no tests.
func (l *layout) inTestsFolder(name string) bool {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if path.Base(dir) == "tests" || l.tested[dir] && testsFolder().MatchString(path.Base(dir)) {
			return true
		}
	}
	return false
}

// isPlugin reports whether the configuration loads the module with -p.
func (l *layout) isPlugin(name string) bool {
	s := l.homes[l.Home(name)]
	options := strings.Fields(strings.Join(s.words("addopts"), " "))
	for i, word := range options {
		if i > 0 && options[i-1] == "-p" && strings.HasSuffix("/"+name, "/"+strings.ReplaceAll(word, ".", "/")+".py") {
			return !s.plugin
		}
	}
	return false
}
