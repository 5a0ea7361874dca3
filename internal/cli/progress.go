package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/samber/lo"
	"golang.org/x/term"

	"github.com/recurve-go/recurve/internal/text"
)

// A footer is what is shown below the output, and overwritten.
type footer struct {
	step  string // what is going on
	line  string // the step, with how far it has got
	panel func(line string) []string
	rows  int // on the terminal now
	drawn time.Time
}

// progress shows what is going on.
func (s *screen) progress(step string, done, total int) {
	const redraw = 50 * time.Millisecond
	if s.listen != nil {
		s.listen(step, done, total)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.live || step == s.step && time.Since(s.drawn) < redraw {
		return
	}
	if s.step, s.line = step, text.Line(step)+"…"; total > 1 && done > 0 {
		s.line += fmt.Sprintf(" %d/%d", done, total)
	}
	s.draw()
}

// pin keeps a panel in place of the line of progress, and up to date, until hide is called.
func (s *screen) pin(panel func(line string) []string) (hide func()) {
	if !s.live {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.panel = panel
	go func() {
		for shown, tick := true, time.Tick(200*time.Millisecond); shown; <-tick {
			s.mu.Lock()
			if shown = s.panel != nil; shown {
				s.draw()
			}
			s.mu.Unlock()
		}
	}()
	return func() { s.above(func() { s.panel = nil }) }
}

func (s *screen) draw() {
	lines := []string{faint(s.line)}
	if s.panel != nil {
		lines = s.panel(s.line)
	}
	const spare = len("^C") + 1 // a line that wraps could not be erased
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > spare {
		lines = lo.Map(lines, func(line string, _ int) string { return ansi.Truncate(line, width-spare, "…") })
	}
	s.erase()
	_, _ = fmt.Fprint(s.err, strings.Join(lines, "\n"))
	s.rows, s.drawn = len(lines), time.Now()
}

func (s *screen) erase() {
	if s.rows > 0 {
		_, _ = fmt.Fprint(os.Stderr, "\r"+ansi.EraseEntireLine+strings.Repeat(ansi.CUU1+ansi.EraseEntireLine, s.rows-1))
	}
	s.rows, s.drawn = 0, time.Time{}
}

// above lets write have the terminal, with no footer in the way.
func (s *screen) above(write func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	s.step, s.line = "", ""
	write()
}

func (s *screen) clearProgress() { s.above(func() {}) }
