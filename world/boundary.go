package world

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Boundary says why a path may not be written, or "" if it may.
type Boundary func(path string) string

// A Crossing is a change that the boundary forbids.
type Crossing struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Rule string `json:"rule"`
	Why  string `json:"why"`
}

// Crossings judges the changes that lead away from base.
func (b Boundary) Crossings(base Files, changes []Change) []Crossing {
	if len(changes) == 0 {
		return nil
	}
	var crossings []Crossing
	twins := twinsOfNew(base, changes)
	b = b.inAnySpelling(base)
	for _, change := range changes {
		why := b.forbids(change.Path)
		if twin := twins[change.Path]; why == "" && twin != "" {
			why = "it is the same file as " + twin + " where letter case is ignored"
		}
		if why == "" && change.New.IsLink() {
			why = b.forbidsLink(change.Path, change.Target)
		}
		if why != "" {
			crossings = append(crossings, Crossing{Path: change.Path, Rule: RuleBoundary, Why: why})
		}
	}
	return crossings
}

// inAnySpelling also asks about a path in lower case, and with its folders spelled as base has them.
func (b Boundary) inAnySpelling(base Files) Boundary {
	folders := map[string]string{}
	last := ""
	for _, file := range base {
		if prefix, _ := path.Split(file.Path); prefix != last {
			last = prefix
			for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
				folders[fold(dir)] = dir
			}
		}
	}
	return func(name string) string {
		why := cmp.Or(b(name), b(fold(name)))
		for dir := name; why == "" && dir != "."; dir = path.Dir(dir) {
			if spelled, ok := folders[fold(dir)]; ok && spelled != dir {
				why = b(spelled + name[len(dir):])
			}
		}
		return why
	}
}

func outside(name string) bool {
	return !fs.ValidPath(strings.ToValidUTF8(name, "_")) || slices.Contains(strings.Split(fold(name), "/"), ".git")
}

func (b Boundary) forbids(name string) string {
	if outside(name) {
		return "it is outside the repository's files"
	}
	return b(name)
}

func (b Boundary) forbidsLink(name, target string) string {
	// After a name, ".." could climb out of another link's target.
	climbs := strings.Contains("/"+target+"/", "/../") && path.Clean(target) != strings.TrimSuffix(strings.TrimPrefix(target, "./"), "/")
	if path.IsAbs(target) || climbs {
		return "it is a link that can lead outside the repository"
	}
	to := path.Join(path.Dir(name), target)
	if why := b.forbids(to); why != "" {
		return "it is a link to " + to + ", and " + why
	}
	return ""
}

// fold gives the same string for names that macOS or Windows take for one.
func fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
		}
	}
	return strings.ToLower(name)
}

// twinsOfNew finds, for each added file, another path that folds to the same name.
func twinsOfNew(base Files, changes []Change) map[string]string {
	added, removed, twins := map[string]string{}, map[string]bool{}, map[string]string{}
	for _, change := range changes {
		removed[change.Path] = !change.New.Exists()
		if !change.Old.Exists() {
			twins[change.Path], added[fold(change.Path)] = added[fold(change.Path)], change.Path
		}
	}
	if len(added) == 0 {
		return nil
	}
	for _, file := range base {
		if name, ok := added[fold(file.Path)]; ok && !removed[file.Path] {
			twins[name] = file.Path
		}
	}
	return twins
}

// RuleBoundary is the rule of a crossing that is about where a change is, not what it says.
const RuleBoundary = "boundary"

// String says what was changed, and why it may not be.
func (c Crossing) String() string {
	if c.Line > 0 {
		return fmt.Sprintf("%s:%d: %s (%s)", c.Path, c.Line, c.Why, c.Rule)
	}
	return c.Path + " may not be changed: " + c.Why
}
