package claims

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

// A Spelling is a way to write the name of a test after its file. The text of a check shows which it uses,
// so a contract can be read without knowing its runners.
type Spelling struct {
	name  string // between a file and a name
	group string // between a class or a suite and what it holds
	cases string // between a test and one of its cases; empty if each case is a test
}

// The spellings beside Go's.
var (
	Colons = Spelling{"::", "::", "["} // FILE::GROUP::NAME[CASE]
	Spaces = Spelling{" ", " > ", ""}  // FILE GROUP > NAME
)

const runnerWord = `[a-z][a-z0-9_-]*`

var (
	runnerName = lazy.Regexp(`^` + runnerWord + `$`)
	// A path can have spaces, so only one after a file's extension ends it.
	endOfPath = lazy.Regexp(`::|\.[A-Za-z]\w* `)
)

// Forms shows how a `test` check names a test: by itself, and in a class or a suite.
func (s Spelling) Forms(runner string) (alone, grouped string) {
	form := func(name string) string {
		return Selector{Runner: runner, Dir: "FILE", Name: name, Spelling: s}.Check()
	}
	return form("NAME"), form("GROUP" + s.group + "NAME")
}

// parseSpelled reads what follows a runner's word: a folder or a file, then the exact name of a test or a group of them.
func parseSpelled(runner, rest string) (Selector, error) {
	s, where := Selector{Runner: runner, Below: true}, rest
	if at := endOfPath().FindStringIndex(rest); at != nil {
		s.Spelling = lo.Ternary(rest[at[0]] == ':', Colons, Spaces)
		where, s.Name = strings.TrimSuffix(rest[:at[1]], s.Spelling.name), strings.TrimSpace(rest[at[1]:])
	}
	if s.Dir = path.Clean(where); strings.HasPrefix(where, "-") || strings.Contains(where, " -") {
		return s, errors.New("it takes a path and a name, and no options; put those in the runner's own configuration")
	}
	return s, nil
}

func (s Spelling) reaches(name, test string) bool {
	return name == test || strings.HasPrefix(test, name+s.group) || s.cases != "" && strings.HasPrefix(name, test+s.cases)
}

// Check writes the selector as a `test` check. For Go it must name one test.
func (s Selector) Check() string {
	switch {
	case s.Runner == "":
		return TestCheck(s.Dir, s.Name)
	case s.Name != "":
		return s.Runner + " " + s.Dir + s.Spelling.name + s.Name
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
	return path.Join(claim, s.Dir) + s.Spelling.name + strings.ReplaceAll(s.Name, "/", "%2F")
}

// Runners gives the spelling of each test runner that a program has beside Go's, by its word.
type Runners map[string]Spelling

// Words lists the runners' words in order.
func (r Runners) Words() []string { return slices.Sorted(maps.Keys(r)) }

// Check returns an [Error] for the first claim whose `test` check, or sealed one, none of the runners can run.
func (r Runners) Check(all []Claim) error {
	for _, c := range all {
		unseen, _ := c.Unseen()
		for _, check := range []Claim{c, unseen} {
			if why, fix := r.fault(check.Tests); why != "" {
				return &Error{File: c.File, Line: c.Line, Problem: fmt.Sprintf("cannot read the test %s: %s", text.Quote(check.Test), why), Fix: fix}
			}
		}
	}
	return nil
}

func (r Runners) fault(s Selector) (why, fix string) {
	spelling, known := r[s.Runner]
	switch {
	case s.Runner == "":
	case !known:
		return text.Quote(s.Runner) + " is no test runner", suggest(s.Runner, r.Words(),
			"start with a Go package, as in `./limiter TestOverLimit`, or with one of "+strings.Join(r.Words(), ", ")+"; or use a `run` check")
	case s.Name != "" && s.Spelling != spelling:
		alone, grouped := spelling.Forms(s.Runner)
		return "it takes one path and one name, and no options", fmt.Sprintf("write it as in `%s` or `%s`", alone, grouped)
	}
	return "", ""
}
