package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/cache"
)

func isPackages(name string) bool { return filepath.Base(name) == "node_modules" }

// packageCaches are what tools write into a node_modules each time that they run.
var packageCaches = []string{".cache", ".vite", ".vite-temp"}

// Fingerprint identifies a file or a folder outside the tree by names, sizes and times.
func Fingerprint(name string) string { return fingerprint(name, isPackages(name)) }

func fingerprint(name string, packages bool) string {
	h := cache.NewHasher()
	if real, err := filepath.EvalSymlinks(name); err == nil {
		_ = filepath.Walk(real, func(name string, info os.FileInfo, err error) error {
			switch {
			case err != nil:
			case !info.IsDir():
				h.Add(name, stamp(info))
			case packages && filepath.Dir(name) == real && slices.Contains(packageCaches, info.Name()):
				return filepath.SkipDir
			default:
				h.Add(name)
			}
			return nil
		})
	}
	return h.Key()
}

func stamp(info os.FileInfo) string { return fmt.Sprint(info.Size(), info.ModTime().UnixNano()) }

// glance is a fingerprint that sees no more of a node_modules than what a package manager changes:
// its own records, and the folder of each package, which it replaces whole.
func glance(name string) string {
	if !isPackages(name) {
		return Fingerprint(name)
	}
	h := cache.NewHasher()
	for dirs := []string{name}; len(dirs) > 0; dirs = dirs[1:] {
		entries, _ := os.ReadDir(dirs[0])
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && !slices.Contains(packageCaches, entry.Name()) {
				h.Add(entry.Name(), stamp(info))
			}
			if dirs[0] == name && (strings.HasPrefix(entry.Name(), "@") || entry.Name() == ".pnpm") {
				dirs = append(dirs, filepath.Join(name, entry.Name()))
			}
		}
	}
	return h.Key()
}

// carriedKey adds what a glance leaves out.
func (b *Bench) carriedKey() string {
	h := cache.NewHasher()
	for _, name := range b.Settings.Carry {
		if isPackages(name) {
			h.Add(Fingerprint(filepath.Join(b.Repo.Root, name)))
		}
	}
	return h.Key()
}
