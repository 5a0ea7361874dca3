package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
)

// A junit judges each test by its own elements. A suite's totals can only add a failure.
type junit struct {
	tests    []Test
	suites   []suite // those that are open
	current  *Test
	name     string // the current test's own
	todo     bool
	body     []byte // of the failure that is open
	failures int    // so far, forgiven ones included
}

type suite struct {
	name           string
	failuresBefore int
}

func readJUnit(text string) ([]Test, error) {
	j := &junit{suites: []suite{{}}}
	if err := walkXML(text, "JUnit XML", []string{"testsuites", "testsuite"}, j); err != nil {
		return nil, err
	}
	return j.tests, nil
}

func (j *junit) suite() suite { return j.suites[len(j.suites)-1] }

func (j *junit) enter(open []element) error {
	switch e := open[len(open)-1]; e.name() {
	case "testsuites":
		j.suites = append(j.suites, suite{j.suite().name, j.failures})
	case "testsuite":
		j.suites = append(j.suites, suite{joinNames(j.suite().name, e.attr("name")), j.failures})
	case "testcase":
		if j.current != nil {
			return errorAt(e.line, "one testcase lies inside another")
		}
		j.name, j.todo = e.attr("name"), false
		j.current = &Test{Name: j.fullName(e.attr("classname")), Verdict: Passed, File: clip(e.attr("file"), MaxName)}
		for _, word := range []string{e.attr("result"), e.attr("status")} {
			j.current.Verdict = cmp.Or(statusWords[strings.ToLower(word)], j.current.Verdict)
		}
	case "failure", "error":
		j.body = j.body[:0]
	}
	return nil
}

// GoogleTest and CTest give some verdicts only in an attribute.
var statusWords = map[string]Verdict{
	"notrun": Skipped, "disabled": Skipped, "skipped": Skipped, "suppressed": Skipped, "ignored": Skipped,
	"fail": Failed, "failed": Failed, "failure": Failed, "error": Failed,
}

// fullName leaves out a class that only repeats the suite or the test.
func (j *junit) fullName(class string) string {
	if outer := j.suite().name; class == j.name || strings.HasSuffix(outer, class) {
		return joinNames(outer, j.name)
	}
	return joinNames(joinNames(j.suite().name, class), j.name)
}

func (j *junit) text(open []element, text []byte) {
	if name := open[len(open)-1].name(); name == "failure" || name == "error" {
		j.body = append(j.body, text[:min(len(text), 2*MaxMessage-len(j.body))]...)
	}
}

func (j *junit) leave(open []element) error {
	e, test := open[len(open)-1], j.current
	switch name := e.name(); {
	case name == "testsuites" || name == "testsuite":
		j.leaveSuite(e)
	case name == "testcase":
		if j.todo {
			test.Verdict = Skipped
		} else if test.Verdict == Failed || test.Verdict == Flaky {
			j.failures++
		}
		j.tests, j.current = append(j.tests, *test), nil
	case name == "failure" || name == "error":
		j.fail(e)
	case test == nil:
	case name == "skipped":
		if j.todo = e.attr("type") == "todo"; test.Verdict == Passed || test.Verdict == Skipped {
			test.Verdict, test.Message = Skipped, clip(e.attr("message"), MaxMessage)
		}
	case (name == "flakyFailure" || name == "flakyError") && test.Verdict == Passed:
		test.Verdict, test.Message = Flaky, clip(e.attr("message"), MaxMessage)
	}
	return tooMany(len(j.tests), e.line)
}

// An error with a type is an exception from the test itself, unless it is one of these.
var loadError = lazy.Regexp(`^$|Import|NotFound(Error|Exception)$|NoClassDef|Initializer|LoadError|SyntaxError`)

func (j *junit) fail(e element) {
	j.failures++
	message, body := strings.TrimSpace(e.attr("message")), strings.TrimSpace(string(j.body))
	if !strings.HasPrefix(body, message) {
		body = message + "\n" + body
	}
	switch test := j.current; {
	case test == nil:
		j.tests = append(j.tests, Test{Name: j.suite().name, Verdict: Unstarted, Message: clip(body, MaxMessage)})
	case test.Verdict == Failed && test.Message != "":
	case e.name() == "error" && (loadError().MatchString(e.attr("type")) || slices.Contains([]string{"", "initializationError"}, j.name)):
		test.Verdict, test.Message = Unstarted, clip(body, MaxMessage)
	default:
		test.Verdict, test.Message = failure(j.name), clip(body, MaxMessage)
	}
}

func (j *junit) leaveSuite(e element) {
	for _, total := range []string{"failures", "errors"} {
		if n, _ := strconv.Atoi(strings.TrimSpace(e.attr(total))); n > 0 && j.failures == j.suite().failuresBefore {
			j.failures++
			message := fmt.Sprintf("the suite has %s=%d, and lists no such test", total, n)
			j.tests = append(j.tests, Test{Name: cmp.Or(j.suite().name, "the whole report"), Verdict: Unstarted, Message: message})
		}
	}
	j.suites = j.suites[:len(j.suites)-1]
}
