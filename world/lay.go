package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/recurve-go/recurve/internal/git"
)

// Lay makes changes to the user's own files. It changes none if any of them is no longer what its change starts from.
func (r *Repo) Lay(ctx context.Context, changes []Change) error {
	now, err := r.Snapshot(ctx)
	if err != nil {
		return err
	}
	files, err := r.List(ctx, now)
	if err != nil {
		return err
	}
	var written []File
	for _, c := range changes {
		// No snapshot holds an ignored file, so the disk is asked too.
		_, err := os.Lstat(filepath.Join(r.Root, c.Path))
		if files.Find(c.Path).ID != c.Old.ID || !c.Old.Exists() && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s has changed in your work tree since it was read, so no file was written", c.Path)
		}
		if c.New.Exists() {
			written = append(written, File{c.Path, c.New.Mode, c.New.ID})
		}
	}
	_, err = r.withIndex(func(g git.Caller, _ string) (Tree, error) {
		if err := fillIndex(ctx, g, written); err != nil {
			return "", err
		}
		for _, c := range changes {
			if err := os.Remove(filepath.Join(r.Root, c.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", err
			}
		}
		return "", g.Run(ctx, "checkout-index", "--all")
	})
	return err
}
