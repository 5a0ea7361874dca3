package gotest

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/samber/lo"
)

// An overlay is files that the go command sees in place of the tree's; nil
// stands for no file. The checkout itself stays as the tree has it.
type overlay map[string][]byte

// write lays the overlay out in dir and returns the flag that applies it.
func (o overlay) write(dir, root string) (flag string, err error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for name, content := range o {
		at := ""
		if content != nil {
			at = filepath.Join(dir, overlayMark, name)
			if err := writeFile(at, content); err != nil {
				return "", err
			}
		}
		replace[filepath.Join(root, name)] = at
	}
	index := filepath.Join(dir, "overlay.json")
	data, err := json.Marshal(map[string]any{"Replace": replace})
	return "-overlay=" + index, errors.Join(err, os.WriteFile(index, data, 0o600))
}

// copyIn lays the files out in dir and returns a wrapper that copies them into a job's own tree, since the cover tool reads past -overlay.
func (o overlay) copyIn(dir, root string) (wrapper []string, err error) {
	dir = filepath.Join(dir, "copied")
	return lo.Ternary(len(o) > 0, []string{"/bin/sh", "-c", `cp -R "$0/." "$1"; shift; exec "$@"`, dir, root}, nil), o.layOut(dir)
}

func (o overlay) layOut(dir string) error {
	for name, content := range o {
		if err := writeFile(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, content, 0o600))
}

// overlayMark is the folder after which an overlaid file's path is the tree's.
const overlayMark = "recurve-overlay"
