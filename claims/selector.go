package claims

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/recurve-go/recurve/internal/paths"
)

// A Selector is a parsed `test` check: a package or a tree of packages, then
// an optional name or anchored pattern, with one part for each level of subtest.
// For another runner than Go's it is a file or a folder, then an optional exact name.
type Selector struct {
	Runner   string   // empty for Go
	Dir      string   // from the repository's root
	Below    bool     // the package ended in /...
	Name     string   // empty for every test
	Spelling Spelling // of the name, for another runner than Go's
	parts    []*regexp.Regexp
}

// ParseSelector reads a `test` check, such as "./limiter TestOverLimit". Any plain word can name a runner: see [Runners].
func ParseSelector(check string) (Selector, error) {
	fields := strings.Fields(check)
	if len(fields) > 0 && runnerName().MatchString(fields[0]) {
		return parseSpelled(fields[0], strings.TrimSpace(strings.TrimSpace(check)[len(fields[0]):]))
	}
	if len(fields) == 0 || len(fields) > 2 || fields[0] != "." && !strings.HasPrefix(fields[0], "./") {
		return Selector{}, errors.New("it is not a folder from the repository's root, then at most one name; nor does it start with the name of a test runner")
	}
	dir, below := strings.CutSuffix(fields[0], "/...")
	if strings.Contains(dir, "...") {
		return Selector{}, errors.New("it has ... elsewhere than as its last folder")
	}
	s := Selector{Dir: path.Clean(dir), Below: below}
	if len(fields) == 1 {
		return s, nil
	}
	s.Name = fields[1]
	for part := range strings.SplitSeq(s.Name, "/") {
		pattern, err := regexp.Compile("^(?:" + part + ")$")
		if err != nil {
			return s, fmt.Errorf("its pattern is not valid: %w", err)
		}
		s.parts = append(s.parts, pattern)
	}
	return s, nil
}

// InPackage reports whether the selector reaches the package in dir.
func (s Selector) InPackage(dir string) bool {
	return dir == s.Dir || s.Below && paths.Within(dir, s.Dir)
}

// Subtests reports whether the selector names subtests.
func (s Selector) Subtests() bool {
	cases := s.Spelling.cases
	return len(s.parts) > 1 || cases != "" && strings.Contains(s.Name, cases)
}

// Single reports whether the selector spells out one test, and so is no pattern.
func (s Selector) Single() bool {
	if s.Runner != "" {
		return s.Name != ""
	}
	return !s.Below && s.Name != "" && (s.Subtests() || regexp.QuoteMeta(s.Name) == s.Name)
}

// Reaches reports whether the top-level test is named, or holds subtests that are.
func (s Selector) Reaches(test string) bool {
	if s.Runner != "" {
		return s.Name == "" || s.Spelling.reaches(s.Name, test)
	}
	return s.Name == "" || s.parts[0].MatchString(test)
}

// NamesSubtest reports whether the selector names the subtest with this full name.
func (s Selector) NamesSubtest(name string) bool {
	if name == s.Name {
		return true
	}
	levels := strings.Split(name, "/")
	if len(levels) != len(s.parts) {
		return false
	}
	for i, level := range levels {
		if !s.parts[i].MatchString(level) {
			return false
		}
	}
	return true
}

// TestCheck writes the `test` check for one test of the package in dir.
func TestCheck(dir, name string) string {
	if dir != "." {
		dir = "./" + dir
	}
	return dir + " " + name
}
