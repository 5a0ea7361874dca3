package hookfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
)

// asideSuffix names the folder, beside the hooks' own, for a hook that cannot take recurve's lines.
// There it keeps its name and its depth, on which dispatchers and relative links depend.
const asideSuffix = ".before-recurve"

const handOver = `earlier="$(cd "$(dirname "$0")" && pwd -P)` + asideSuffix + `/$(basename "$0")"
[ ! -x "$earlier" ] || exec "$earlier" "$@"
`

// Git plans the git hooks.
func (p *Plan) Git() (err error) {
	dir := p.Hooks
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return lo.Validate(!p.Install, "core.hooksPath is %s, so git runs no hooks; unset it, and try again", dir)
	}
	// Husky writes its own folder anew at each install, and has sh run the user's hooks from the one above.
	husky := filepath.Base(dir) == "_" && (exists(filepath.Join(dir, "h")) || exists(filepath.Join(dir, "husky.sh")))
	for _, name := range slices.Sorted(maps.Keys(gitHooks)) {
		err = errors.Join(err, p.script(lo.Ternary(husky, filepath.Dir(dir), dir), name, husky))
	}
	return err
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (p *Plan) script(dir, name string, husky bool) error {
	file, aside := filepath.Join(dir, name), filepath.Join(dir+asideSuffix, name)
	content, err := read(file)
	if err != nil {
		return err
	}
	script := lo.FromPtr(content)
	info, err := os.Lstat(file)
	// A link's target may serve other hooks, and a hook that is not executable has been turned off.
	foreign := err == nil && (info.Mode()&fs.ModeSymlink != 0 || !husky && (info.Mode()&0o100 == 0 || !isShell(script)))
	switch {
	case p.Install && foreign && exists(aside):
		return fmt.Errorf("%s has replaced recurve's hook, and an earlier one is kept as %s; delete one of them, and try again", file, aside)
	case p.Install && foreign:
		p.edits = append(p.edits, edit{name: file, old: new(""), now: new(addToScript(shebang+handOver, name)), mode: 0o755, before: func() error { return setAside(file, aside) }})
	case !p.Install && removeFromScript(script) == shebang+handOver && exists(aside):
		p.edits = append(p.edits, edit{name: file, mode: 0o755, does: "restored", after: func() error { return takeBack(aside, file) }})
	default:
		add := func(s string) string { return addToScript(lo.CoalesceOrEmpty(s, shebang), name) }
		return p.text(file, 0o755, sure(add), sure(removeFromScript), "#!/bin/sh")
	}
	return nil
}

// setAside also links the hook's neighbours into its new folder, since it may load them.
func setAside(file, aside string) error {
	dir := filepath.Dir(file)
	neighbours, err := os.ReadDir(dir)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(aside), 0o755)); err != nil {
		return err
	}
	for _, entry := range neighbours {
		if link := filepath.Join(filepath.Dir(aside), entry.Name()); !lo.HasKey(gitHooks, entry.Name()) && !exists(link) {
			err = errors.Join(err, os.Symlink(neighbour(dir, entry.Name()), link))
		}
	}
	return errors.Join(err, os.Rename(file, aside))
}

func neighbour(dir, name string) string { return filepath.Join("..", filepath.Base(dir), name) }

func takeBack(aside, file string) error {
	if err := os.Rename(aside, file); err != nil {
		return err
	}
	dir := filepath.Dir(aside)
	left, err := os.ReadDir(dir)
	isOurs := func(entry os.DirEntry) bool {
		target, _ := os.Readlink(filepath.Join(dir, entry.Name()))
		return target == neighbour(filepath.Dir(file), entry.Name())
	}
	if err != nil || !lo.EveryBy(left, isOurs) {
		return err
	}
	return os.RemoveAll(dir)
}
