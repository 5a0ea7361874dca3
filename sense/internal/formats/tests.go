package formats

import (
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A Verdict is how a test ended.
type Verdict string

// The verdicts.
const (
	Passed    Verdict = "passed"
	Failed    Verdict = "failed"    // it ran, and an assertion failed or an exception ended it
	Unstarted Verdict = "unstarted" // it, or its whole file, failed to load or to be set up
	Skipped   Verdict = "skipped"   // also disabled, to do, and expected to fail
	Flaky     Verdict = "flaky"     // it failed, and passed when the runner tried again
)

// A Test is one test of a report. Two may have the same name.
type Test struct {
	Name    string // after those of its suites
	Verdict Verdict
	Message string // why it did not pass
	File    string // as the report has it, if it does
}

// Tests is a report of tests.
type Tests struct {
	All []Test
	// Suites reports whether the format names suites. If not, only the report's own name tells its tests from another's.
	Suites bool
}

// ReadTests reads JUnit XML or TAP. A whole report may list no test.
func ReadTests(data []byte) (Tests, error) {
	doc, err := open(data)
	if err != nil {
		return Tests{}, err
	}
	read := readTAP
	if doc.first == '<' {
		read = readJUnit
	}
	all, err := read(doc.text)
	return Tests{all, doc.first == '<'}, err
}

func tooMany(count, line int) error {
	if count > MaxTests {
		return errorAt(line, "it lists more than %d tests; split it into several", MaxTests)
	}
	return nil
}

func joinNames(outer, name string) string {
	if outer == "" || outer == name {
		return clip(name, MaxName)
	}
	return clip(strings.TrimSuffix(outer+" > "+name, " > "), MaxName)
}

var scriptName = lazy.Regexp(`^\S+\.[cm]?[jt]sx?$`)

// failure knows that JavaScript runners list a file that does not load as a failed test with its name.
func failure(name string) Verdict {
	if scriptName().MatchString(name) {
		return Unstarted
	}
	return Failed
}
