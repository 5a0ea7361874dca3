package job_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/recurve-go/recurve/world/job"
)

func sandbox(t testing.TB) *job.Sandbox {
	t.Helper()
	s, err := job.NewSandbox(t.Context())
	if err != nil {
		t.Skip(err)
	}
	return s
}

// eachSandbox also covers the staging that an old bubblewrap needs.
func eachSandbox(t *testing.T, test func(*testing.T, job.Runner)) {
	t.Run("sandbox", func(t *testing.T) { test(t, sandbox(t)) })
	t.Run("staged", func(t *testing.T) { test(t, sandbox(t).Staged()) })
}

func eachRunner(t *testing.T, test func(*testing.T, job.Runner)) {
	t.Run("plain", func(t *testing.T) { test(t, job.Plain{}) })
	eachSandbox(t, test)
}

func shell(t testing.TB, script string) job.Job {
	return job.Job{
		Tree:    job.Tree{Dir: t.TempDir(), At: t.TempDir()},
		Command: []string{"sh", "-c", script},
		Env:     []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")},
	}
}

func run(t testing.TB, r job.Runner, j job.Job) job.Result {
	t.Helper()
	result, err := r.Run(t.Context(), j)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestEndings(t *testing.T) {
	eachRunner(t, func(t *testing.T, r job.Runner) {
		for script, want := range map[string]string{
			"true":            "exit 0",
			"exit 1":          "exit 1",
			"no-such-program": "exit 127, command not found",
			"/dev/null":       "exit 126, command not executable",
			"kill -9 $$":      "killed by signal 9",
		} {
			if got := run(t, r, shell(t, script)).Ending(); got != want {
				t.Errorf("%s: %s, want %s", script, got, want)
			}
		}
		j := shell(t, "")
		j.Command = []string{"no-such-program"}
		if result := run(t, r, j); !result.Unstartable() {
			t.Errorf("a missing program: %s", result.Ending())
		}
	})
}

func TestInputAndOutput(t *testing.T) {
	eachRunner(t, func(t *testing.T, r job.Runner) {
		t.Setenv("NOT_PASSED_ON", "leak")
		j := shell(t, `cat; echo "[$NOT_PASSED_ON]" >&2; echo kept >$OUT/a; ln -s /etc/passwd $OUT/link; mkfifo $OUT/pipe`)
		j.Stdin, j.Env = "in ", append(j.Env, "OUT="+job.Out)
		result := run(t, r, j)
		if result.Output != "in []\n" || len(result.Files) != 1 || string(result.Files["a"]) != "kept\n" {
			t.Errorf("output %q, files %q", result.Output, result.Files)
		}
	})
}

func TestOutputIsBounded(t *testing.T) {
	eachRunner(t, func(t *testing.T, r job.Runner) {
		out := run(t, r, shell(t, "echo first; head -c 20000000 /dev/zero; echo last")).Output
		if len(out) > job.MaxOutput+100 || !strings.HasPrefix(out, "first") || !strings.HasSuffix(out, "last\n") || !strings.Contains(out, "bytes cut") {
			t.Errorf("kept %d bytes, from %q to %q", len(out), out[:10], out[len(out)-10:])
		}
	})
}

func TestNoDescendantSurvives(t *testing.T) {
	if _, err := os.Stat("/proc/self"); err != nil {
		t.Skip("needs Linux")
	}
	eachRunner(t, func(t *testing.T, r job.Runner) {
		for ending, last := range map[string]string{"exit": "true", "limit": "sleep 60", "cancel": "sleep 60"} {
			seconds := fmt.Sprintf("600.%d", time.Now().UnixNano())
			j := shell(t, fmt.Sprintf("sleep %[1]s & setsid sleep %[1]s >/dev/null 2>&1 & sleep 0.1; %s", seconds, last))
			ctx, cancel := context.WithCancel(t.Context())
			switch ending {
			case "limit":
				j.Limit = 400 * time.Millisecond
			case "cancel":
				time.AfterFunc(400*time.Millisecond, cancel)
			}
			result, err := r.Run(ctx, j)
			cancel()
			if errors.Is(err, context.Canceled) != (ending == "cancel") || result.OK() != (ending == "exit") {
				t.Errorf("%s: %s, %v", ending, result.Ending(), err)
			}
			processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
			for _, process := range processes {
				if line, _ := os.ReadFile(process); strings.Contains(string(line), seconds) {
					t.Errorf("%s: %q is still running", ending, line)
				}
			}
		}
	})
}

func TestOnlyKeptWritesLast(t *testing.T) {
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		for _, keep := range []bool{false, true} {
			borrowed, scratch, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
			write(t, borrowed+"/lib", "lib\n")
			j := shell(t, fmt.Sprintf("set -e; pwd; cat deps/lib; touch new deps/new %s/new %s/new", scratch, elsewhere))
			j.Tree.Keep, j.Tree.Borrow, j.Scratch = keep, map[string]string{"deps": borrowed}, []string{scratch}
			if result := run(t, r, j); !result.OK() || result.Output != j.Tree.At+"\nlib\n" {
				t.Fatalf("%s: %s", result.Ending(), result.Output)
			}
			for dir, want := range map[string]bool{j.Tree.Dir: keep, j.Tree.At: false, borrowed: false, scratch: false, elsewhere: false} {
				if _, err := os.Stat(dir + "/new"); (err == nil) != want {
					t.Errorf("keep=%t: in %s the write lasted: %t", keep, dir, err == nil)
				}
			}
		}
	})
}

func TestKeysAndStateAreHidden(t *testing.T) {
	home, state := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{home + "/.ssh/id", home + "/.netrc", home + "/.codex/auth", home + "/tool", state + "/log", state + "/shown/file"} {
		write(t, name, filepath.Base(name)+" ")
	}
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		j := shell(t, fmt.Sprintf("cat ~/.ssh/id ~/.netrc ~/.codex/auth ~/tool %[1]s/log %[1]s/shown/file 2>/dev/null", state))
		j.Tree.Hide, j.Read = []string{state}, []string{state + "/shown"}
		for logins, want := range map[bool]string{false: "tool file ", true: "auth tool file "} {
			j.Logins = logins
			if got := run(t, r, j).Output; got != want {
				t.Errorf("logins=%t: saw %q, want %q", logins, got, want)
			}
		}
	})
}

func TestLoopbackIsPrivate(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		for _, network := range []bool{false, true} {
			j := shell(t, fmt.Sprintf("bash -c ': </dev/tcp/127.0.0.1/%d'", server.Addr().(*net.TCPAddr).Port))
			j.Network = network
			if result := run(t, r, j); result.OK() != network {
				t.Errorf("network=%t: %s", network, result.Ending())
			}
		}
	})
}

func TestAFailedSandboxIsNoExitCode(t *testing.T) {
	eachSandbox(t, func(t *testing.T, r job.Runner) {
		j := shell(t, "true")
		j.Dir = "missing"
		if result, err := r.Run(t.Context(), j); err == nil {
			t.Errorf("got %s, want an error", result.Ending())
		}
	})
}

func BenchmarkStart(b *testing.B) {
	for name, r := range map[string]job.Runner{"plain": job.Plain{}, "sandbox": sandbox(b), "staged": sandbox(b).Staged()} {
		j := shell(b, ":")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b, r, j)
			}
		})
	}
}
