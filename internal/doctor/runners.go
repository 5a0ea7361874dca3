package doctor

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
)

// runner looks for a test runner where a check would: under `carry`, then on PATH.
func runner(ctx context.Context, name, root string, settings claims.Settings) Finding {
	if settings.Env["PATH"] != "" {
		return Finding{name, Note, "the contract gives checks a PATH of their own", "`recurve matrix` shows whether they find it"}
	}
	if name == "pytest" {
		return pytest(ctx, root, settings)
	}
	node, err := find("node")
	if err != nil {
		return Finding{name, Missing, err.Error(), "install Node 20 or later, from https://nodejs.org"}
	}
	if name == "node" {
		return finding(name, node, nil)
	}
	if dir, ok := lo.Find(settings.Carry, func(dir string) bool { return exists(root, dir, name, "package.json") }); ok {
		return finding(name, path.Join(dir, name), nil)
	}
	return unlessSetUp(settings, Finding{name, Missing, "no folder under `carry` holds it", "run `npm install`, and list node_modules under `carry` in " + claims.SettingsFile})
}

func pytest(ctx context.Context, root string, settings claims.Settings) Finding {
	const name = "pytest"
	python, lacking := "python3", []string{"pytest", "coverage"}
	if venv, ok := lo.Find(settings.Carry, func(dir string) bool { return exists(root, dir, "pyvenv.cfg") }); ok {
		python = path.Join(venv, "bin/python3")
		lacking = lo.Filter(lacking, func(module string, _ int) bool {
			found, _ := fs.Glob(os.DirFS(filepath.Join(root, venv)), "lib/python*/site-packages/"+module)
			return len(found) == 0
		})
	} else {
		const script = "import importlib.util as u, sys; print('lacks:', *(m for m in sys.argv[1:] if not u.find_spec(m)))"
		said, err := ask(ctx, append([]string{python, "-c", script}, lacking...)...)
		if err != nil {
			return Finding{name, Missing, err.Error(), "install Python 3.9 or later"}
		}
		lacking = strings.Fields(strings.TrimPrefix(said, "lacks:"))
	}
	if len(lacking) == 0 {
		return finding(name, python+" has pytest and coverage", nil)
	}
	return unlessSetUp(settings, Finding{name, Missing, python + " has no " + strings.Join(lacking, " and no "),
		"run `" + python + " -m pip install " + strings.Join(lacking, " ") + "`"})
}

// unlessSetUp excuses a package that the contract's `setup` may install.
func unlessSetUp(settings claims.Settings, f Finding) Finding {
	if settings.Setup != "" {
		f.Status, f.Fix = Note, "`setup` has to install it, and `recurve matrix` shows whether it does"
	}
	return f
}

func exists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}
