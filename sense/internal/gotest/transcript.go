package gotest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// frame starts each line that the testing package itself prints under -test.v=test2json.
const frame = "\x16"

// The lines that start or stop a clock, and those of them that report a failure.
var (
	startLine   = lazy.Regexp(frame + `=== (?:RUN|CONT) +([^/\s]+)\s`)
	stopLine    = lazy.Regexp(frame + `(?:=== PAUSE|--- \w+:) +[^/\s]+\s`)
	failureLine = lazy.Regexp(frame + `--- FAIL: ([^/\s]+)\s`)
)

// maxTestOutput is how much is kept of what one failing test prints.
const maxTestOutput = 16 << 10

// A transcript reads a test binary's output as it comes, and times each test.
type transcript struct {
	secret string
	limit  func(test string) time.Duration // the empty name stands for the time outside tests
	stop   func()
	pace   job.Pace

	mu      sync.Mutex
	lines   text.Lines
	tests   map[string]*Outcome      // top-level only
	output  map[string]*text.Excerpt // of each test and subtest that has not passed
	running map[string]*clock
	current string // the test that output belongs to
	last    string // the top-level test that was heard of last

	expired                            *string
	opened                             []string
	witnessed, spawned, moved, watched bool
	flags                              string
	steady                             map[string][]string
}

type clock struct {
	timer job.Timer
	start time.Time
}

func newTranscript(secret string, limit func(string) time.Duration, stop func()) *transcript {
	return &transcript{
		secret: secret, limit: limit, stop: stop,
		tests: map[string]*Outcome{}, output: map[string]*text.Excerpt{}, running: map[string]*clock{}, steady: map[string][]string{},
	}
}

func (t *transcript) begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resume("")
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	take := func(line []byte) { t.line(string(line)) }
	for i, part := range bytes.Split(p, []byte(frame)) {
		if i > 0 { // a test's own output need not end its line before the next frame
			t.lines.Flush(take)
			t.lines.Feed([]byte(frame), text.Past(maxTestOutput), take)
		}
		t.lines.Feed(part, text.Past(maxTestOutput), take)
	}
	return len(p), nil
}

var verdictWords = map[string]Verdict{"PASS:": Passed, "FAIL:": Failed, "SKIP:": Skipped}

func (t *transcript) line(line string) {
	framed, ok := strings.CutPrefix(line, frame)
	if !ok {
		if o := t.tests[topLevel(t.current)]; o != nil && o.Verdict != Passed && strings.HasPrefix(line, "panic: ") {
			o.Panicked = true
		}
		t.print(t.current, line)
		return
	}
	words := append(strings.Fields(framed), "", "", "")
	mark, action, name := words[0], words[1], words[2]
	switch {
	case strings.HasPrefix(framed, witnessMark+t.secret):
		t.witnessed, t.flags = true, words[3]
		t.spawned, t.moved, t.watched = slices.Contains(words, "spawned"), slices.Contains(words, "moved"), slices.Contains(words, "watched")
	case strings.HasPrefix(framed, openedMark):
		name, _ := strconv.Unquote(strings.TrimSpace(framed[len(openedMark):]))
		t.opened = append(t.opened, name)
	case strings.HasPrefix(framed, steadyMark):
		t.steady[name] = append(t.steady[name], words[3])
	case mark == "===" && (action == "RUN" || action == "CONT"):
		t.current, t.last = name, topLevel(name)
		if name == t.last {
			t.tests[name] = t.outcome(name)
			t.resume(name)
		}
	case mark == "===" && action == "PAUSE":
		t.pause(name)
	case mark == "===" && action == "NAME":
		t.current = name
	case mark == "---" && verdictWords[action] != Absent:
		t.finish(name, verdictWords[action])
	}
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func (t *transcript) outcome(name string) *Outcome {
	if o := t.tests[name]; o != nil {
		return o
	}
	return &Outcome{}
}

func (t *transcript) print(name, words string) {
	if t.output[name] == nil {
		t.output[name] = &text.Excerpt{Max: maxTestOutput}
	}
	_, _ = t.output[name].Write([]byte(words))
}

func (t *transcript) printed(name string) string {
	if t.output[name] == nil {
		return ""
	}
	return t.output[name].String()
}

// finish notes a verdict. Of several for one name, a pass is the least believed.
func (t *transcript) finish(name string, verdict Verdict) {
	top := topLevel(name)
	o := t.outcome(top)
	t.current, t.last = name, top
	if name == top {
		if t.pause(name); o.Verdict <= Passed {
			o.Verdict = verdict
		}
	} else if o.Subtests[name] <= Passed {
		if o.Subtests == nil {
			o.Subtests = map[string]Verdict{}
		}
		o.Subtests[name] = verdict
	}
	if verdict == Failed && name != top {
		t.print(top, "--- FAIL: "+name+"\n"+t.printed(name))
	}
	if verdict == Passed && o.Verdict <= Passed || name != top {
		delete(t.output, name)
		t.current = ""
	}
}

func (t *transcript) resume(name string) {
	t.halt("")
	t.halt(name)
	t.running[name] = &clock{start: t.pace.Now(), timer: t.pace.AfterFunc(t.limit(name), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.expired == nil && t.running[name] != nil {
			t.expired = &name
			t.stop()
		}
	})}
}

func (t *transcript) pause(name string) {
	if t.halt(name); len(t.running) == 0 {
		t.resume("")
	}
}

func (t *transcript) halt(name string) {
	if c := t.running[name]; c != nil {
		c.timer.Stop()
		t.outcome(name).Took += t.pace.Now().Sub(c.start)
		delete(t.running, name)
	}
}

// end stops the clocks and returns the tests that were cut off.
func (t *transcript) end() (unfinished []string) {
	_, _ = t.Write([]byte("\n"))
	t.mu.Lock()
	defer t.mu.Unlock()
	for name := range t.running {
		if t.halt(name); name != "" && name != witnessName {
			unfinished = append(unfinished, name)
		}
	}
	// What a subtest printed before its process died is its test's last word.
	if top := topLevel(t.current); top != t.current {
		t.print(top, t.printed(t.current))
	}
	for name, o := range t.tests {
		o.Output = strings.TrimRight(t.printed(name), "\n")
	}
	return unfinished
}
