package job

import (
	"os"
	"path/filepath"
)

// room returns the mounts that let others be made at paths which this machine does not have.
// Nothing can be added to a read-only folder, so the nearest one is rebuilt from its entries.
func room(there []mount, paths []string) (rebuilt []mount) {
	done := map[string]bool{}
	for _, name := range paths {
		dir := name
		for _, err := os.Lstat(dir); err != nil && filepath.IsAbs(dir); _, err = os.Lstat(dir) {
			dir = filepath.Dir(dir)
		}
		if dir == name || done[dir] || innermost(there, filepath.Dir(name)).source != "/" {
			continue
		}
		done[dir], rebuilt = true, append(rebuilt, mount{hidden, "", dir})
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			at := filepath.Join(dir, entry.Name())
			if target, err := os.Readlink(at); err == nil {
				rebuilt = append(rebuilt, mount{linked, target, at})
			} else if at != "/dev" && at != "/proc" {
				rebuilt = append(rebuilt, mount{readOnly, at, at})
			}
		}
	}
	return rebuilt
}
