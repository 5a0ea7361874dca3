package history_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"

	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/history"
)

const line = `{"schema":"recurve.sense/1","open":1,"regressed":2,"broken":3,"uncovered":4,"divergent":true,"alternatives":5}`

var vector = controller.Vector{Open: 1, Regressed: 2, Broken: 3, Uncovered: 4, Divergent: true, Alternatives: 5}

func TestRead(t *testing.T) {
	clean := line + "\n" + line + "\n"
	for name, text := range map[string]string{
		"clean":       clean,
		"BOM":         "\uFEFF" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":      lo.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"blank lines": "\n" + line + "\n \n" + line,
	} {
		if got, err := history.Read("h", strings.NewReader(text)); err != nil || !slices.Equal(got, []controller.Vector{vector, vector}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`"broken":3,`, "", `"broken" is missing`},
		{`"divergent":true,`, "", `"divergent" is missing`},
		{`"open"`, `"z":1,"y":1,"Open"`, `unknown field "Open"`},
		{":1,", ":null,", `"open" cannot be null`},
		{":1,", ":0.5,", `"open" cannot be 0.5`},
		{":1,", `:"1",`, `"open" cannot be "1"`},
		{":1,", ":-1,", "the count -1"},
		{":1,", ":100000001,", "the count 100000001"},
		{"sense/1", "sense/2", "the schema is"},
		{"}", "", "not one JSON object"},
		{"}", "}{}", "not one JSON object"},
		{"}", strings.Repeat(" ", 1<<17) + "}", "too long"},
	} {
		got, err := history.Read("h", strings.NewReader(line+"\n\n"+strings.Replace(line, c.old, c.now, 1)))
		if fault, ok := errors.AsType[*history.Error](err); got != nil || !ok || fault.Line != 3 || !strings.Contains(fault.Problem, c.want) {
			t.Errorf("got %v, %v; want %q on line 3", got, err, c.want)
		}
	}
}

func TestExtendAndReset(t *testing.T) {
	name := filepath.Join(t.TempDir(), "new", "history")
	lo.Must0(history.Reset(name))
	lo.Must(history.Extend(name, vector))
	if got := lo.Must(history.Extend(name, controller.Vector{})); !slices.Equal(got, []controller.Vector{vector, {}}) {
		t.Errorf("got %v", got)
	}
	lo.Must0(history.Reset(name))
	if got := lo.Must(history.Extend(name)); len(got) > 0 {
		t.Errorf("after a reset: %v", got)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes")
	lo.Must0(os.WriteFile(notes, []byte("mine"), 0o644))
	for _, name := range []string{notes, filepath.Dir(notes)} {
		if _, err := history.Extend(name, vector); err == nil || history.Reset(name) == nil {
			t.Errorf("%s is taken for a history", name)
		}
	}
	if got := string(lo.Must(os.ReadFile(notes))); got != "mine" {
		t.Errorf("the file now holds %q", got)
	}
}
