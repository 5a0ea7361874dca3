package world

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Links are the symbolic links of a tree, each with its target as it is written.
type Links map[string]string

// Links reads the symbolic links among the files.
func (r *Repo) Links(ctx context.Context, files Files) (Links, error) {
	targets, err := r.Read(ctx, lo.Filter(files, func(f File, _ int) bool { return f.IsLink() })...)
	return lo.MapValues(targets, func(target []byte, _ string) string { return string(target) }), err
}

// Resolve follows the links on the way to a path, as the kernel does. The result may lie outside the tree or, after a loop, be a link.
func (l Links) Resolve(name string) string {
	target, _ := l.Follow(name)
	return target
}

// Follow is [Links.Resolve], and also lists the links that it passed.
func (l Links) Follow(name string) (target string, passed []string) {
	const mostLinks = 40
	if len(l) == 0 || path.IsAbs(name) {
		return name, nil
	}
	at, rest := ".", strings.Split(name, "/")
	for len(rest) > 0 {
		at, rest = path.Join(at, rest[0]), rest[1:]
		if target, ok := l[at]; ok && len(passed) < mostLinks {
			at, rest, passed = lo.Ternary(path.IsAbs(target), "/", path.Dir(at)), append(strings.Split(target, "/"), rest...), append(passed, at)
		}
	}
	return at, passed
}

// Through lists the files as a program finds them: a link gives way to the file, or all the files of the folder, that it leads to.
// One that leads to nothing but hidden files stays a link.
func (l Links) Through(files Files, hidden func(name string) bool) Files {
	if len(l) == 0 {
		return files
	}
	const most = 1 << 20 // a few links to folders can spell more paths than fit in memory
	var seen Files
	var add func(as string, f File, open []string)
	add = func(as string, f File, open []string) {
		if f.IsLink() && len(seen) < len(files)+most {
			target := l.Resolve(f.Path)
			found := slices.DeleteFunc(slices.Concat(Files{files.Find(target)}, files.Under(target)), func(to File) bool {
				return !to.Exists() || hidden(to.Path) || to.Path == f.Path || slices.Contains(open, to.Path)
			})
			for _, to := range found {
				add(path.Join(as, lo.Ternary(target == ".", to.Path, strings.TrimPrefix(to.Path, target))), to, append(open, f.Path))
			}
			if len(found) > 0 {
				return
			}
		}
		seen = append(seen, File{as, f.Mode, f.ID})
	}
	for _, f := range files {
		add(f.Path, f, nil)
	}
	slices.SortFunc(seen, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return seen
}
