package claims

import (
	"bytes"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
)

// PythonSettingsFile is where the Python recurve, which shares [Dir], keeps its settings.
const PythonSettingsFile = Dir + "/recurve.toml"

// Folder is where the claim's probe runs, and where its probe and traps are named from.
func (c Claim) Folder() string { return lo.CoalesceOrEmpty(c.Dir, path.Dir(c.File)) }

// GoalFile holds the assertions that the claim checks. It is "" if the claim asserts none.
func (c Claim) GoalFile() string {
	return lo.Ternary(len(c.Asserts) == 0, "", GoalFile(path.Base(path.Dir(c.File))))
}

// Folders lists those outside [Dir] that suites have made their own. They are part of the contract, so [Load] needs their files too.
func Folders(files Files) []string {
	return lo.Uniq(lo.FlatMap(files.Under(SuitesDir), func(name string, _ int) []string {
		var suite suiteFile
		// UTF-16 hides the key from this shortcut, and always has a zero byte.
		if data := files[name]; isSuiteFile(name) && (bytes.Contains(data, []byte("dir")) || bytes.IndexByte(data, 0) >= 0) {
			_, _ = decode(name, data, &suite) // Load reports what is wrong
		}
		return lo.Ternary(suite.Dir != "" && isFolder(suite.Dir) && !InContract(path.Clean(suite.Dir)), []string{path.Clean(suite.Dir)}, nil)
	}))
}

// isFolder reports whether a suite may make the folder its own.
func isFolder(dir string) bool {
	dir = path.Clean(dir)
	return dir != "." && (!InContract(dir) || strings.HasPrefix(dir, SuitesDir+"/"))
}

// folder validates a suite's `dir`, and returns it clean; or "".
func (s suiteFile) folder(doc *document) string {
	if s.Dir == "" || !doc.path(s.Dir, ".", at("dir")) {
		return ""
	}
	doc.require(isFolder(s.Dir), at("dir"), text.Quote(s.Dir)+" cannot be a suite's folder", "name one that holds only checks, outside "+Dir+" or in "+SuitesDir)
	return path.Clean(s.Dir)
}

// IsSpecimen reports whether a file or a folder is part of a trap or a battery in a suite's `dir`. Those are wrong on purpose.
func (c *Contract) IsSpecimen(name string) bool {
	if !strings.Contains(name, trapSuffix) && !strings.Contains(name, batterySuffix) {
		return false
	}
	return lo.SomeBy(c.Claims, func(claim Claim) bool {
		below, ok := strings.CutPrefix(name+"/", claim.Dir+"/")
		return ok && (strings.Contains(below, trapSuffix+"/") || strings.Contains(below, batterySuffix+"/"))
	})
}
