package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/preset"
)

// withoutAgents is PATH less the programs of the presets, so that no script can find or start a real agent.
// A folder that holds one is replaced by links to its other entries.
func withoutAgents(t *testing.T) string {
	programs := lo.MapToSlice(preset.With(nil), func(_ string, p preset.Preset) string { return p.Program })
	isAgent := func(entry os.DirEntry, _ int) bool { return slices.Contains(programs, entry.Name()) }
	return strings.Join(lo.Map(filepath.SplitList(os.Getenv("PATH")), func(dir string, _ int) string {
		entries, _ := os.ReadDir(dir)
		others := lo.Reject(entries, isAgent)
		if len(others) == len(entries) {
			return dir
		}
		links := t.TempDir()
		for _, entry := range others {
			if err := os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(links, entry.Name())); err != nil {
				t.Fatal(err)
			}
		}
		return links
	}), string(filepath.ListSeparator))
}
