package engine

import (
	"bytes"
	"encoding/json"
	"regexp"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// A watch reads a process's output as it comes, and ends the process when a test runs too long.
type watch struct {
	secret []byte
	limit  func(Pick) time.Duration // the zero Pick stands for the time outside tests
	cancel func()
	pace   *job.Pace

	mu      sync.Mutex
	lines   text.Lines
	events  []Event
	printed bytes.Buffer       // all but the events
	busy    map[Pick]time.Time // the files that are loading and the tests that are running, with their deadlines
	timer   job.Timer
	expired *Pick
}

// pace bounds the waits of a watch.
func (r request) pace() *job.Pace {
	const text = `: ?"(?:[^"\\]|\\.)*"`
	event := func(rest string) *regexp.Regexp { return regexp.MustCompile(r.Secret + `\{"event": ?"` + rest) }
	outside := r.limit(Pick{}) + r.longest
	start := job.Step{Line: event(`start"(?:, ?"file": ?"([^"]*)", ?"name": ?"([^"]*)")?`), Within: lo.CoalesceOrEmpty(r.longest, outside)}
	start.Sooner = lo.SliceToMap(r.hurried, func(at Pick) (string, time.Duration) { return at.File + " " + at.Name, r.limit(at) })
	return &job.Pace{
		Within:  outside,
		Steps:   []job.Step{start, {Line: event(`(load|loaded|stop|end)"`), Within: outside}},
		Failure: event(`(?:end|loaded)", ?("file"` + text + `(?:, ?"name"` + text + `)?).*"verdict": ?"(?:failed|uncompiled)"`),
	}
}

// How much of a line with no event is held at once, and what is kept of all such lines.
const longestLine, mostPrinted = 1 << 20, 64 << 10

func (w *watch) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	full := func(partial []byte) bool { return len(partial) > longestLine && !bytes.Contains(partial, w.secret) }
	var held []byte // the end of a line that is too long, where the secret may have begun
	w.lines.Feed(data, full, func(line []byte) {
		if end := len(line) - len(w.secret); line[len(line)-1] != '\n' {
			line, held = line[:end], bytes.Clone(line[end:])
		}
		w.take(line)
	})
	w.lines.Feed(held, full, w.take)
	return len(data), nil
}

func (w *watch) take(line []byte) {
	plain, document, marked := bytes.Cut(line, w.secret)
	if len(bytes.TrimSpace(plain)) > 0 {
		w.printed.Write(plain)
		w.printed.Next(max(0, w.printed.Len()-mostPrinted))
	}
	var e Event
	if !marked || w.expired != nil {
		return
	}
	if err := json.Unmarshal(document, &e); err != nil {
		e = Event{Event: "fault", Verdict: "crashed", Output: "its report is damaged: " + err.Error()}
	}
	w.events = append(w.events, e)
	switch at := (Pick{e.File, e.Name}); e.Event {
	case "load", "start":
		w.busy[at] = w.pace.Now().Add(w.limit(at))
	case "loaded", "stop", "end":
		delete(w.busy, at)
	default:
		return
	}
	w.arm()
}

// start begins to count. Until then the job waits for a core.
func (w *watch) start() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.arm()
}

func (w *watch) arm() {
	var first Pick
	deadline := w.pace.Now().Add(w.limit(first))
	for at, due := range w.busy {
		if first == (Pick{}) || due.Before(deadline) {
			first, deadline = at, due
		}
	}
	w.disarm()
	var timer job.Timer
	timer = w.pace.AfterFunc(deadline.Sub(w.pace.Now()), func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timer == timer {
			w.expired = &first
			w.cancel()
		}
	})
	w.timer = timer
}

func (w *watch) disarm() {
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}

// stop comes once the process is dead. The watch is then safe to read.
func (w *watch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lines.Flush(w.take)
	w.disarm()
}
