package claims

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
)

// A dialect is how a test runner spells a test.
type dialect struct {
	name  string // between a file and a name
	group string // between a class or a suite and what it holds
	cases string // between a test and one of its cases; empty if each case is a test
}

// dialects has the words that a `test` check can start with. One that starts with a dot is for Go.
var dialects = map[string]dialect{
	"pytest": {"::", "::", "["},
	"vitest": {" ", " > ", ""},
	"jest":   {" ", " > ", ""},
	"node":   {" ", " > ", ""},
}

// Runners lists the words that name a test runner.
func Runners() []string { return slices.Sorted(maps.Keys(dialects)) }

// TestForms shows how a `test` check of one of [Runners] names a test: by itself, and in a class or a suite.
func TestForms(runner string) (alone, grouped string) {
	form := func(name string) string { return Selector{Runner: runner, Dir: "FILE", Name: name}.Check() }
	return form("NAME"), form("GROUP" + dialects[runner].group + "NAME")
}

// parse reads what follows the runner's word: a file or a folder, then the exact name of a test or a group of them.
func (d dialect) parse(runner, rest string) (Selector, error) {
	where, name, _ := strings.Cut(strings.TrimSpace(rest), d.name)
	s := Selector{Runner: runner, Dir: path.Clean(where), Below: true, Name: strings.TrimSpace(name)}
	if strings.HasPrefix(where, "-") || strings.Contains(where, " -") {
		return s, errors.New("it takes a path and a name, and no options; put those in the runner's own configuration")
	}
	return s, nil
}

func (d dialect) reaches(name, test string) bool {
	return name == test || strings.HasPrefix(test, name+d.group) || d.cases != "" && strings.HasPrefix(name, test+d.cases)
}

// Check writes the selector as a `test` check. For Go it must name one test.
func (s Selector) Check() string {
	switch {
	case s.Runner == "":
		return TestCheck(s.Dir, s.Name)
	case s.Name != "":
		return s.Runner + " " + s.Dir + dialects[s.Runner].name + s.Name
	case s.Dir != ".":
		return s.Runner + " " + s.Dir
	}
	return s.Runner
}

// ID names the one test of the selector as a part of a claim. It is safe as a path.
func (s Selector) ID(claim string) string {
	if s.Runner == "" {
		return path.Join(claim, s.Dir, s.Name)
	}
	return path.Join(claim, s.Dir) + dialects[s.Runner].name + strings.ReplaceAll(s.Name, "/", "%2F")
}
