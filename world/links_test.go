package world

import (
	"slices"
	"strings"
	"testing"
)

func TestFilesThroughLinks(t *testing.T) {
	links := Links{
		"file": "src/a", "folder": "src", "src/self": ".", "deep": "src/sub", "up": "deep/../a",
		"dead": "nowhere", "loop": "pool", "pool": "loop", "absolute": "/src/a", "peek": "secret/key",
	}
	files := Files{{"a", modeFile, "top"}, {"secret/key", modeFile, "key"}, {"src/a", modeFile, "a"}, {"src/sub/b", modeFile, "b"}}
	for name := range links {
		files = append(files, File{name, modeSymlink, "link"})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	seen := links.Through(files, func(name string) bool { return strings.HasPrefix(name, "secret/") })
	for name, want := range map[string]string{
		"file": "a", "folder": "", "folder/sub/b": "b", "src/self/a": "a", "up": "a",
		"dead": "link", "loop": "link", "absolute": "link", "peek": "link",
	} {
		if got := seen.Find(name).ID; got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}
