package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

var (
	tapPlan      = lazy.Regexp(`^1\.\.(\d+)\s*(?:#\s*(.*)|todo .*)?$`)
	tapPoint     = lazy.Regexp(`^(not )?ok(?:\s+(\d+))?(?:\s+(?:-(?:\s+|$))?|$)`)
	tapDirective = lazy.Regexp(`(?i)(?:^|[^\\])(?:\\\\)*(#\s*(?:skip\S*|todo\b)\s*)`)
	tapEscapes   = strings.NewReplacer(`\\`, `\`, `\#`, `#`)
)

// A stream is the whole of a TAP document, or one level of its subtests.
type stream struct {
	first    int // where its tests begin
	planned  int // -1 before its plan
	planLast bool
	numbers  map[int]bool
	highest  int
}

// A tap lists the innermost tests. One that has subtests is listed only if it says more than they do.
type tap struct {
	tests   []Test
	streams []*stream // those that are open
	line    int
	yaml    string // the indentation of the open YAML block
	point   int    // the line of the last test
	message []byte // what follows that test, if it failed
}

func readTAP(text string) ([]Test, error) {
	t := &tap{}
	for line := range strings.Lines(text) {
		t.line++
		if err := t.read(strings.TrimRight(line, " \t\r\n")); err != nil {
			return nil, err
		}
	}
	t.endMessage()
	switch {
	case len(t.streams) == 0:
		return nil, errorAt(1, "it is neither JUnit XML nor TAP: no line is a plan, such as 1..3, or starts with ok")
	case t.yaml != "" || len(t.streams) > 1:
		return nil, errorAt(t.line, "it is cut off inside a test")
	}
	if problem := t.streams[0].incomplete(); problem != "" {
		return nil, errorAt(t.line, "%s", problem)
	}
	return t.tests, nil
}

func (t *tap) read(line string) error {
	const step = 4
	content := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(content)]
	if t.yaml != "" && (content == "" || len(indent) >= len(t.yaml)) {
		if content == "..." && indent == t.yaml {
			t.yaml = ""
		} else {
			t.note(strings.TrimPrefix(line, t.yaml))
		}
		return nil
	}
	t.yaml = ""
	switch depth := len(indent) / step; {
	case content == "---" && t.point == t.line-1:
		t.yaml = indent
	case strings.HasPrefix(content, "# Subtest"):
		t.endMessage()
	case strings.HasPrefix(content, "#"):
		t.note(strings.TrimPrefix(content[1:], " "))
	case len(indent)%step != 0 || depth >= MaxDepth: // other output, as is all that matches nothing below
	case strings.HasPrefix(strings.ToLower(content), "bail out!"):
		return errorAt(t.line, "the tests gave up: %s", text.Quote(content))
	case content == "not":
		return errorAt(t.line, "a line holds only the first word of `not ok`")
	case tapPlan().MatchString(content):
		return t.plan(depth, tapPlan().FindStringSubmatch(content))
	case tapPoint().MatchString(content):
		return t.test(depth, content)
	}
	return nil
}

func (t *tap) note(text string) {
	if t.message != nil && len(t.message) <= MaxMessage {
		t.message = append(append(t.message, text[:min(len(text), MaxMessage)]...), '\n')
	}
}

func (t *tap) endMessage() {
	if t.message != nil {
		last := &t.tests[len(t.tests)-1]
		last.Message, t.message = clip(last.Message+"\n"+string(t.message), MaxMessage), nil
	}
}

func (t *tap) at(depth int) *stream {
	t.endMessage()
	for len(t.streams) <= depth {
		t.streams = append(t.streams, &stream{first: len(t.tests), planned: -1, numbers: map[int]bool{}})
	}
	return t.streams[depth]
}

func (t *tap) plan(depth int, found []string) (err error) {
	s := t.at(depth)
	if s.planned >= 0 {
		return errorAt(t.line, "it has a second plan; give each program's TAP a file of its own")
	}
	if s.planned, err = strconv.Atoi(found[1]); err != nil {
		return errorAt(t.line, "the plan %s is out of range", text.Quote(found[1]))
	}
	if s.planLast = len(s.numbers) > 0; s.planned == 0 && depth == 0 && found[2] != "" {
		t.tests = append(t.tests, Test{Name: "all tests", Verdict: Skipped, Message: clip(found[2], MaxMessage)})
	}
	return nil
}

func (t *tap) test(depth int, text string) error {
	s, found := t.at(depth), tapPoint().FindStringSubmatch(text)
	number := len(s.numbers) + 1
	if found[2] != "" {
		number, _ = strconv.Atoi(found[2]) // one that is too large is beyond the plan
	}
	switch {
	case s.planLast:
		return errorAt(t.line, "a test follows the closing plan; give each program's TAP a file of its own")
	case number == 0 || s.numbers[number]:
		return errorAt(t.line, "the number %d is not that of a new test", number)
	}
	s.numbers[number], s.highest, t.point = true, max(s.highest, number), t.line
	test := readPoint(text[len(found[0]):], found[1] == "", number)
	if len(t.streams) > depth+1 && !t.adopt(&test, depth) {
		return nil
	}
	if t.tests = append(t.tests, test); test.Verdict == Failed || test.Verdict == Unstarted {
		t.message = []byte{}
	}
	return tooMany(len(t.tests), t.line)
}

func readPoint(text string, ok bool, number int) Test {
	test := Test{Verdict: Passed}
	if at := tapDirective().FindStringSubmatchIndex(text); at != nil {
		text, test = text[:at[2]], Test{Verdict: Skipped, Message: clip(text[at[3]:], MaxMessage)}
	}
	test.Name = cmp.Or(clip(tapEscapes.Replace(text), MaxName), "test "+strconv.Itoa(number))
	if !ok && test.Verdict == Passed {
		test.Verdict = failure(test.Name)
	}
	return test
}

// adopt closes the subtests of a test, and reports whether that is to be listed too.
func (t *tap) adopt(parent *Test, depth int) bool {
	inner := t.streams[depth+1]
	subtests := t.tests[inner.first:]
	t.streams = t.streams[:depth+1]
	for i := range subtests {
		if subtests[i].Name = joinNames(parent.Name, subtests[i].Name); parent.Verdict == Skipped {
			subtests[i].Verdict = Skipped
		}
	}
	if problem := inner.incomplete(); problem != "" && parent.Verdict == Passed {
		parent.Verdict, parent.Message = Unstarted, "among its subtests, "+problem
	}
	explained := slices.ContainsFunc(subtests, func(sub Test) bool { return sub.Verdict == Failed || sub.Verdict == Unstarted })
	return len(subtests) == 0 || parent.Verdict != Passed && parent.Verdict != Skipped && !explained
}

func (s *stream) incomplete() string {
	planned, count := strconv.Itoa(s.planned), strconv.Itoa(len(s.numbers))
	switch {
	case s.planned < 0:
		return "it is cut off: it has no plan, such as 1.." + count
	case len(s.numbers) < s.planned:
		return "it is cut off: it has " + count + " of the " + planned + " tests of its plan"
	case s.highest > s.planned:
		return "test " + strconv.Itoa(s.highest) + " is beyond the plan, 1.." + planned
	}
	return ""
}
