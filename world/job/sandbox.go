package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/orphan"
)

// A Sandbox runs jobs inside bubblewrap. A job sees the machine read-only, with
// throwaway copies of the home and temporary folders, and without the user's
// keys and sockets.
type Sandbox struct {
	bwrap    string
	overlays bool // bubblewrap mounts overlays itself, as it does from 0.11
	view     view
}

// ErrNoSandbox is wrapped by every error of [Sandboxed] and [NewSandbox].
var ErrNoSandbox = errors.New("no working sandbox")

// Sandboxed returns the sandbox of this platform, having proved that it starts.
func Sandboxed(ctx context.Context) (Runner, error) {
	if runtime.GOOS != "darwin" {
		return NewSandbox(ctx)
	}
	s := seatbelt{os.Getenv("HOME")}
	if err := try(ctx, s); err != nil {
		return nil, fmt.Errorf("%w: sandbox-exec: %w", ErrNoSandbox, err)
	}
	return s, nil
}

// NewSandbox finds bubblewrap and proves that it works here.
func NewSandbox(ctx context.Context) (*Sandbox, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf("%w: bubblewrap is not installed; get it with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`", ErrNoSandbox)
	}
	s := &Sandbox{bwrap: bwrap, overlays: true, view: newView()}
	if err = try(ctx, s); err != nil && strings.Contains(err.Error(), "Unknown option") {
		s.overlays = false
		err = try(ctx, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w; it needs Linux 5.11 or later with unprivileged user namespaces allowed", ErrNoSandbox, err)
	}
	return s, nil
}

func try(ctx context.Context, r Runner) error {
	result, err := r.Run(ctx, Job{Command: []string{"/bin/sh", "-c", ":"}, Limit: time.Minute})
	if err == nil && !result.OK() {
		err = fmt.Errorf("%s: %s", result.Ending(), strings.TrimSpace(result.Output))
	}
	return err
}

// Isolates implements [Runner].
func (*Sandbox) Isolates() bool { return true }

// Name implements [Runner].
func (*Sandbox) Name() string { return "bubblewrap" }

// Run implements [Runner].
func (s *Sandbox) Run(ctx context.Context, j Job) (result Result, err error) {
	writes, err := newUppers(j.Tree)
	defer writes.finish(j.Tree, &result)
	if err != nil {
		return result, err
	}
	stop, err := s.view.watchLogins(&j)
	defer stop()
	if err != nil {
		return result, err
	}
	var report statusReport
	result, err = run(ctx, j, func(j Job) (launch, error) {
		reader, writer, err := os.Pipe()
		if err != nil {
			return launch{}, err
		}
		argv := s.command(j, writes)
		cmd := exec.Command(argv[0], argv[1:]...)
		// The environment stays out of the arguments, which every user of the machine can read.
		cmd.Env, cmd.ExtraFiles = append([]string{orphan.Process + "=1"}, j.Env...), []*os.File{writer}
		return launch{cmd, func() { report.read(reader) }, j.Network}, nil
	})
	// bubblewrap exits with 1 when it fails, which must not pass for the job's own answer.
	if err != nil || report.Exit != nil || result.TimedOut || result.Signalled() {
		return result, err
	}
	if strings.HasPrefix(result.Output, "bwrap: execvp") {
		result.Exit = exitNotFound
		return result, nil
	}
	return result, fmt.Errorf("the sandbox did not start: %s", strings.TrimSpace(result.Output))
}

// A statusReport is what bubblewrap writes to --json-status-fd. It has an exit only if the command started.
type statusReport struct {
	Init int  `json:"child-pid"`
	Exit *int `json:"exit-code"`
}

func (r *statusReport) read(pipe *os.File) {
	defer pipe.Close()
	_ = pipe.SetReadDeadline(time.Now().Add(drainTime))
	for decoder := json.NewDecoder(pipe); decoder.Decode(r) == nil; {
	}
	if r.Init > 0 {
		orphan.Kill(r.Init)
	}
}

// command builds the arguments.
func (s *Sandbox) command(j Job, writes uppers) []string {
	argv := []string{
		s.bwrap, "--json-status-fd", "3", "--die-with-parent", "--cap-drop", "ALL", "--unsetenv", orphan.Process,
		"--unshare-user", "--uid", fmt.Sprint(os.Getuid()), "--gid", fmt.Sprint(os.Getgid()),
		"--unshare-pid", "--unshare-ipc",
	}
	mounts := s.view.mounts(j)
	if len(mounts) > 0 && mounts[0].at == "/" && mounts[0].mode == hidden { // the root is rebuilt from its entries
		mounts = mounts[1:]
	} else {
		argv = append(argv, "--ro-bind", "/", "/")
	}
	argv = append(argv, "--dev", "/dev", "--proc", "/proc")
	if !j.Network {
		argv = append(argv, "--unshare-net")
	}
	var staged stage
	for _, m := range mounts {
		kept := lo.CoalesceOrEmpty(writes[m.source], j.Login.writes[m.source])
		switch {
		case m.mode == hidden:
			argv = append(argv, "--tmpfs", m.at)
		case m.mode == readOnly:
			argv = append(argv, "--ro-bind", m.source, m.at)
		case m.mode == linked:
			argv = append(argv, "--symlink", m.source, m.at)
		case m.mode == writable:
			argv = append(argv, "--bind", m.source, m.at)
		case s.overlays && kept != "":
			argv = append(argv, "--overlay-src", m.source, "--overlay", kept+"/upper", kept+"/work", m.at)
		case s.overlays:
			argv = append(argv, "--overlay-src", m.source, "--tmp-overlay", m.at)
		default:
			argv = append(argv, "--bind", staged.overlay(m.source, kept), m.at)
		}
	}
	argv = append(argv, "--chdir", filepath.Join("/", j.Tree.At, j.Dir), "--")
	return staged.around(s.bwrap, append(argv, j.Command...))
}
