package pytest

import (
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

func sample() *layout {
	return &layout{
		files: world.Files{{Path: "src/shop/__init__.py", Mode: "100644"}},
		homes: map[string]*settings{".": {options: map[string]any{
			"python_files": "*.py", "testpaths": []any{"checks"}, "addopts": "-q -p tools.plug",
		}}},
		tested:       map[string]bool{".": true, "tests": true, "testing": true},
		environments: []string{".venv"},
	}
}

func TestRoles(t *testing.T) {
	for role, names := range map[runner.Role]string{
		runner.Source:   "src/shop/cart.py src/shop/setup.py src/shop/coverage.py src/shop/test/client.py src/shop/fixtures/load.py",
		runner.TestFile: "tests/test_a.py src/shop/cart_test.py checks/any.py",
		runner.Support:  "conftest.py tests/__init__.py tests/new/helpers.py testing/tools.py testutils.py tools/plug.py",
		runner.Harness: "pytest.ini tests/.coveragerc pytest.py src/_pytest/__init__.py unittest.py lib/sitecustomize.py src/x.pth " +
			"helper.pyc x-1.dist-info/entry_points.txt .x.DIST-INFO/entry_points.txt x.EGG-INFO/entry_points.txt .venv/bin/python3",
		runner.Litter: "src/shop/__pycache__/cart.cpython-312.pyc .coverage src/shop.egg-info/entry_points.txt",
		runner.Other:  "setup.py docs/conf.py pyproject.toml models/net.pth testdata/test_a.py .github/run.py vendor/six.py",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := sample().Role(name); got != role {
				t.Errorf("%s has the role %d, want %d", name, got, role)
			}
		}
	}
}

func TestOnlyTheTestsPartOfSharedFilesIsRefused(t *testing.T) {
	const toml, cfg = "[project]\nname = 'a'\n[tool.pytest.ini_options]\naddopts = '-q'\n", "[options]\ninstall_requires =\n  a\n[tool:pytest]\naddopts =\n  -q\n"
	for _, c := range []struct{ name, was, now, refused string }{
		{"pyproject.toml", toml, strings.Replace(toml, "'a'", "'a'\ndependencies = ['pytest-mock']", 1), ""},
		{"pyproject.toml", toml, toml + "# a comment\n[tool.ruff]\nline-length = 99\n", ""},
		{"pyproject.toml", toml, strings.Replace(toml, "-q", "-k a", 1), "[tool.pytest]"},
		{"pyproject.toml", toml, "", "[tool.pytest]"},
		{"pyproject.toml", "", "tool.coverage.run.omit = ['*']\n", "[tool.coverage]"},
		{"pyproject.toml", toml, toml + "[project.entry-points.pytest11]\nx = 'x'\n", "pytest11"},
		{"pyproject.toml", toml, toml + "[", "does not parse"},
		{"setup.cfg", cfg, strings.Replace(cfg, "  a\n", "  a\n  b>=1; python_version < '3.9'\n", 1), ""},
		{"setup.cfg", cfg, cfg + "  -k a\n", "[tool:pytest]"},
		{"setup.cfg", cfg, cfg + "\n# more\n  -k a\n", "[tool:pytest]"},
		{"setup.cfg", cfg, cfg + "[options.entry_points]\npytest11 =\n  x = x\n", "pytest11"},
		{"tox.ini", "[tox]\n", "[tox]\n[testenv]\ndeps = pytest\n", ""},
		{"tox.ini", "[tox]\n", "[tox]\n[pytest] # now\n", "[pytest]"},
		{"tox.ini", "[tox]\n", "[tox]\n# a\f[pytest]\n", "[pytest]"},
		{"tests/pyproject.toml", "", "[project]\n", "another project"},
		{"tests/conftest.py", "", "\n", "around the existing tests"},
		{"tests/new/conftest.py", "", "\n", ""},
	} {
		content := func(text string) []byte { return lo.Ternary(text == "", nil, []byte(text)) }
		got := sample().Refuses(fidelity.Revision{Path: c.name, Old: content(c.was), New: content(c.now)})
		if !strings.Contains(got, c.refused) || (got == "") != (c.refused == "") {
			t.Errorf("%s as %q: got %q, want %q", c.name, c.now, got, c.refused)
		}
	}
}
