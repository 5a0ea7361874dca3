package cli

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestProgressIsDrawnOnlyOnATerminal(t *testing.T) {
	for live, want := range map[bool]string{true: "running tests… 2/3", false: ""} {
		var drawn strings.Builder
		s := screen{err: &drawn, live: live}
		if s.progress("running\ntests", 2, 3); ansi.Strip(drawn.String()) != want {
			t.Errorf("it draws %q, want %q", &drawn, want)
		}
	}
}
