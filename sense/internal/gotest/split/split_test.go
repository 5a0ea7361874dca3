package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
)

// A build compiles and links a library and a program as the go command would, through run.
type build struct {
	*testing.T
	dir, tools, config string
	store              store
}

func goOutput(args ...string) string {
	return strings.TrimSpace(string(lo.Must(exec.Command("go", args...).Output())))
}

func newBuild(t *testing.T) build {
	b := build{T: t, dir: t.TempDir(), tools: goOutput("env", "GOTOOLDIR"), store: store(t.TempDir())}
	for i := range 256 {
		lo.Must0(os.Mkdir(filepath.Join(string(b.store), fmt.Sprintf("%02x", i)), 0o700))
	}
	b.config = goOutput("list", "-deps", "-export", "-f={{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", "runtime")
	b.config += "\npackagefile lib=" + b.path("lib.a") + "\n"
	return b
}

func (b build) path(name string) string { return filepath.Join(b.dir, name) }

func (b build) write(name, content string) string {
	lo.Must0(os.WriteFile(b.path(name), []byte(content), 0o600))
	return b.path(name)
}

func (b build) tool(name string, args ...string) (int, string) {
	var output bytes.Buffer
	command := append([]string{filepath.Join(b.tools, name), "-importcfg", b.write("importcfg", b.config)}, args...)
	return run(command, b.store, &output), output.String()
}

func (b build) compile(pkg, action, source string) (int, string) {
	return b.tool("compile", "-o", b.path(pkg+".a"), "-p", pkg, "-complete", "-buildid", action+"/"+action, "-l", "-recurve-split=1", "-pack",
		b.write(pkg+".cover.go", "//line "+pkg+".go:1:1\n"+source))
}

// export compiles the library and returns what the go command gets of it, less its id.
func (b build) export(action, source string) string {
	if status, output := b.compile("lib", action, source); status != 0 {
		b.Fatalf("status %d: %s", status, output)
	}
	return strings.ReplaceAll(string(lo.Must(os.ReadFile(b.path("lib.a")))), action, "")
}

func (b build) link() (int, string) { return b.tool("link", "-o", b.path("program"), b.path("main.a")) }

func (b build) prints(want string) {
	b.Helper()
	if status, output := b.link(); status != 0 {
		b.Fatalf("status %d: %s", status, output)
	}
	if got := string(lo.Must(exec.Command(b.path("program")).CombinedOutput())); got != want {
		b.Errorf("it prints %q, want %q", got, want)
	}
}

const library = `package lib

import "runtime"

func First(p *int) int {
	return 1
}

var Loaded, kept = line(), new(int)

func line() int { _, _, n, _ := runtime.Caller(1); return n }

func Last() int {
	return line()
}
`

const program = `package main

import "lib"

func main() { n := 0; println(lib.First(&n), lib.Loaded, lib.Last()) }
`

func TestAnImporterIsLinkedWithANewBodyAndItsTrueLines(t *testing.T) {
	t.Parallel()
	b := newBuild(t)
	before := b.export("actionA", library)
	b.compile("main", "actionM", program)
	b.prints("1 9 14\n")
	if b.export("actionB", strings.Replace(library, "return 1", "if *p == 0 {\n\t\treturn 2\n\t}\n\treturn 3", 1)) != before {
		t.Error("a longer body changed the export data")
	}
	b.prints("2 12 17\n")
	if b.export("actionC", strings.Replace(library, "return 1", "kept = p; return 1", 1)) == before {
		t.Error("a pointer now escapes, and importers would not be compiled again")
	}
}

func TestErrorsNameTheTrueLine(t *testing.T) {
	t.Parallel()
	b := newBuild(t)
	for _, wrong := range []string{"func Last() unknown {", "func Last( int {"} {
		status, output := b.compile("lib", "actionA", strings.Replace(library, "func Last() int {", wrong, 1))
		if status != 2 || !strings.HasPrefix(output, "lib.go:13:") {
			t.Errorf("%s: status %d: %s", wrong, status, output)
		}
	}
	if left := lo.Must(filepath.Glob(filepath.Join(string(b.store), "*", "*"))); len(left) > 0 {
		t.Errorf("left in the cache: %s", left)
	}
}

func TestSourceThatCannotBePaddedStillCompiles(t *testing.T) {
	t.Parallel()
	b := newBuild(t)
	b.export("actionA", library+"func a() {}; func b() {}\n")
	b.compile("main", "actionM", program)
	b.prints("1 9 14\n")
	huge := []byte("package lib\n" + strings.Repeat("func _() {}\n", lastLine/block))
	if !bytes.Equal(steady(huge), huge) {
		t.Error("it was padded past the compiler's last line")
	}
	if raw := []byte("package lib\r\nvar S = `a\r\nb\r\nc`\r\n"); !bytes.Equal(steady(raw), raw) {
		t.Error("it was padded where older parsers misplace the string's end")
	}
}

func TestLostCodeTakesItsExportDataAlong(t *testing.T) {
	t.Parallel()
	b := newBuild(t)
	cut := func(name string) error { return os.Truncate(name, 200) }
	zeroed := func(name string) error {
		size := lo.Must(os.Stat(name)).Size()
		return errors.Join(cut(name), os.Truncate(name, size))
	}
	for _, damage := range []func(string) error{os.Remove, cut, zeroed} {
		b.export("actionA", library)
		b.compile("main", "actionM", program)
		lo.Must0(damage(b.store.path("actionA")))
		status, output := b.link()
		if _, err := os.Stat(b.path("lib.a")); status != 1 || !strings.HasPrefix(output, os.Args[0]) || err == nil {
			t.Errorf("status %d, the archive gives %v: %s", status, err, output)
		}
	}
}

func TestOtherCallsPassThrough(t *testing.T) {
	t.Parallel()
	var output bytes.Buffer
	if status := run([]string{"sh", "-c", "echo said; exit 3"}, "", &output); status != 3 || output.String() != "said\n" {
		t.Errorf("status %d: %s", status, &output)
	}
	if status := run([]string{filepath.Join(t.TempDir(), "link"), "-V=full"}, "", io.Discard); status != 1 {
		t.Errorf("status %d for a missing program", status)
	}
}
