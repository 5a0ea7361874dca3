package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"github.com/recurve-go/recurve/internal/document"
)

var (
	good    = lipgloss.NewStyle().Foreground(lipgloss.Green).Render
	bad     = lipgloss.NewStyle().Foreground(lipgloss.Red).Render
	warn    = lipgloss.NewStyle().Foreground(lipgloss.Yellow).Render
	neutral = lipgloss.NewStyle().Foreground(lipgloss.Cyan).Render
	faint   = lipgloss.NewStyle().Faint(true).Render
	strong  = lipgloss.NewStyle().Bold(true).Render
)

// A screen puts results on stdout, and progress and diagnostics on stderr.
// Styles are dropped in a pipe, and under NO_COLOR.
type screen struct {
	in       *bufio.Reader
	out, err io.Writer
	raw      io.Writer                          // out, for text that has no styles to drop
	listen   func(step string, done, total int) // if set, it gets the progress
	asks     bool                               // stdin is a terminal
	live     bool                               // stderr is a terminal that can redraw a line

	mu sync.Mutex
	footer
}

func newScreen() *screen {
	return &screen{in: bufio.NewReader(os.Stdin), asks: isTerminal(os.Stdin), raw: os.Stdout, out: styled(os.Stdout), err: styled(os.Stderr), live: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"}
}

func styled(file *os.File) io.Writer {
	if isTerminal(file) && os.Getenv("NO_COLOR") == "" {
		return &colorprofile.Writer{Forward: file, Profile: min(colorprofile.Env(os.Environ()), colorprofile.ANSI)}
	}
	return unstyled(file)
}

func unstyled(w io.Writer) io.Writer {
	return &colorprofile.Writer{Forward: w, Profile: colorprofile.NoTTY}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// say prints a line of the result.
func (s *screen) say(format string, args ...any) { s.print(s.out, format, args) }

// tell prints a line that is no part of the result.
func (s *screen) tell(format string, args ...any) { s.print(s.err, format, args) }

func (s *screen) print(w io.Writer, format string, args []any) {
	s.above(func() { _, _ = fmt.Fprintf(w, format+"\n", args...) })
}

// document prints the fields of the parts as one JSON object on one line.
func (s *screen) document(kind string, parts ...any) {
	out := document.Encode(kind, parts...)
	s.above(func() { _, _ = s.raw.Write(out) })
}

// confirm asks the owner, unless yes has answered already. A signal or the end of input is no answer, but an error.
func (s *screen) confirm(ctx context.Context, question string, yes bool) (bool, error) {
	if yes {
		return true, nil
	}
	if !s.asks {
		return false, fmt.Errorf("there is no terminal on which to ask %q; pass --yes to agree", question)
	}
	s.clearProgress()
	for {
		_, _ = fmt.Fprintf(s.err, "%s [y/n] ", strong(question))
		line, err := s.readLine(ctx)
		if err != nil {
			s.tell("")
			return false, errors.New("the question got no answer")
		}
		switch strings.ToLower(strings.TrimSpace(line)) {
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
	}
}

func (s *screen) readLine(ctx context.Context) (string, error) {
	return unlessCancelled(ctx, func() (string, error) { return s.in.ReadString('\n') })
}

// unlessCancelled gives up when ctx ends, which a read of the terminal would not notice.
func unlessCancelled[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, cmp.Or(err, ctx.Err())
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
