package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const vagueGoal = "- G1: Search is fast.\n- G2: Errors are helpful.\n- G3: Our users love us.\n"

// A terminal runs recurve on a pseudo-terminal, in a folder that has goal.md.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	keys   io.Writer
	screen *bufio.Reader
}

func startTerminal(t *testing.T, args ...string) terminal {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	term := terminal{T: t, cmd: exec.CommandContext(ctx, "recurve", args...)}
	term.cmd.Dir, term.cmd.Env = t.TempDir(), append(os.Environ(), "NO_COLOR=1")
	term.write("goal.md", vagueGoal)
	tty, err := pty.Start(term.cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tty.Close() })
	term.keys, term.screen = tty, bufio.NewReader(tty)
	return term
}

func (t terminal) write(name, text string) {
	if err := os.WriteFile(filepath.Join(t.cmd.Dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func (t terminal) await(text string) {
	t.Helper()
	for seen := ""; !strings.HasSuffix(seen, text); {
		b, err := t.screen.ReadByte()
		if err != nil {
			t.Fatalf("want %q, but the screen ends with:\n%s", text, seen)
		}
		seen += string(b)
	}
}

func (t terminal) reply(about, keys string) {
	t.Helper()
	t.await(about)
	t.await("\n> ")
	_, _ = io.WriteString(t.keys, keys)
}

func (t terminal) ends(last string, exit int) {
	t.Helper()
	t.await(last)
	_, _ = io.Copy(io.Discard, t.screen)
	if _ = t.cmd.Wait(); t.cmd.ProcessState.ExitCode() != exit {
		t.Errorf("%v, want exit %d", t.cmd.ProcessState, exit)
	}
}

func (t terminal) holds(name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(t.cmd.Dir, name)); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

var firstAnswered = strings.Replace(vagueGoal, "fast.", "fast. [clarified: under 300 ms]", 1)

func TestInterviewRatesAnswersAgain(t *testing.T) {
	term := startTerminal(t, "admit", "goal.md")
	term.reply(`"fast" has no threshold`, "pretty quick\r")
	term.reply("[2/3] G2", "an error lacks the file and the line number\r")
	term.reply("[3/3] G3", "background\r")
	term.reply("[1/1] G1", "under 300 ms\r")
	term.ends("ADMIT: 2 of 2", 0)
	term.holds("goal.md", "- G1: Search is fast. [clarified: under 300 ms]\n"+
		"- G2: Errors are helpful. [clarified: an error lacks the file and the line number]\n- G3: Our users love us. [background]\n")
}

func TestInterviewKeepsAnswersHoweverItEnds(t *testing.T) {
	for keys, end := range map[string]struct {
		last string
		exit int
	}{"stop\r": {"REFUSE-AND-INTERVIEW", 0}, "\x04": {"REFUSE-AND-INTERVIEW", 0}, "\r": {"REFUSE-AND-INTERVIEW", 0}, "half a\x03": {"interrupted", 2}} {
		term := startTerminal(t, "admit", "goal.md")
		term.reply("G1", "under 300 ms\r")
		term.reply("G2", "skip\r")
		term.reply("G3", keys)
		term.await("Your answers are in goal.md")
		term.ends(end.last, end.exit)
		term.holds("goal.md", firstAnswered)
	}
}

func TestInterviewStalls(t *testing.T) {
	term := startTerminal(t, "admit", "Search is fast.")
	for _, answer := range []string{"snappy\r", "really snappy\r", "super snappy\r"} {
		term.reply("[1/1]", answer)
	}
	term.await("no shorter")
	term.ends("REFUSE-NOT-GATEABLE", 0)
	term.holds("goal-2.md", "Search is fast. [clarified: super snappy]\n")
	term.holds("goal.md", vagueGoal)
}

func TestInterviewSparesAnEditMadeMeanwhile(t *testing.T) {
	term := startTerminal(t, "admit", "goal.md")
	term.await("[1/3]")
	term.write("goal.md", "edited\n")
	term.reply("G1", "under 300 ms\r")
	term.reply("G2", "stop\r")
	term.ends("Your answers are in goal-2.md", 0)
	term.holds("goal.md", "edited\n")
	term.holds("goal-2.md", firstAnswered)
}

func TestGateAsksNothing(t *testing.T) {
	startTerminal(t, "admit", "goal.md", "--gate").ends("REFUSE-NOT-GATEABLE", 1)
}
