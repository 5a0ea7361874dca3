package amend

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/editor"
	"github.com/recurve-go/recurve/internal/project"
)

// write puts contract files into the work tree. Only the owner's commands call it.
func write(ctx context.Context, p *project.Project, files claims.Files) error {
	if info, err := os.Lstat(filepath.Join(p.Repo.Root, claims.Dir)); err == nil && !info.IsDir() {
		return project.Usagef("%s is not a folder; move it away", claims.Dir)
	}
	if err := put(p, files); err != nil {
		return err
	}
	return requireVisible(ctx, p, files.Under("."))
}

// requireVisible refuses files that git ignores, since neither a measurement nor a commit would hold them.
func requireVisible(ctx context.Context, p *project.Project, names []string) error {
	tree, err := p.Repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	visible, err := p.Repo.List(ctx, tree)
	if name, ok := lo.Find(names, func(name string) bool { return !visible.Find(name).Exists() }); ok && err == nil {
		return project.Ignored(name)
	}
	return err
}

// writeAll changes a suite that exists last, and takes new files away again if anything fails.
func writeAll(ctx context.Context, p *project.Project, files, suite claims.Files) error {
	old := lo.PickBy(suite, func(name string, _ []byte) bool { return p.Exists(name) })
	fresh := lo.Assign(files, lo.OmitByKeys(suite, lo.Keys(old)))
	err := errors.Join(requireVisible(ctx, p, lo.Keys(old)), write(ctx, p, fresh))
	if err == nil {
		err = put(p, old)
	}
	for _, name := range lo.Ternary(err == nil, nil, fresh.Under(".")) {
		for name != claims.Dir && os.Remove(filepath.Join(p.Repo.Root, name)) == nil {
			name = path.Dir(name)
		}
	}
	return err
}

// put replaces files of the work tree, each in one step.
func put(p *project.Project, files claims.Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		at := filepath.Join(p.Repo.Root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(at), 0o755), maybe.WriteFile(at, files[name], 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// WriteSchemas gives editors this release's schemas. Git ignores them, so no contract changes.
func WriteSchemas(p *project.Project) error {
	if !p.Exists(claims.SettingsFile) {
		return claims.ErrNoContract
	}
	return put(p, editor.Files())
}
