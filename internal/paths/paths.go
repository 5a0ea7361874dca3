// Package paths compares slash-separated paths.
package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Within reports whether name is dir, or lies below it. All lie below ".", and none below "".
func Within(name, dir string) bool {
	return dir == "." || dir != "" && (name == dir || strings.HasPrefix(name, dir+"/"))
}

// Match reports whether one of the contract's globs matches name, or a folder that holds it.
func Match(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		return glob == "." || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}
