package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world/job"
)

func folders() (system.Home, []Finding) {
	home, err := system.FindHome()
	if err != nil {
		return home, []Finding{finding("cache", "", err), finding("config", "", err)}
	}
	return home, []Finding{finding("cache", home.Cache, writable(home.Cache)), finding("config", home.Config, writable(home.Config))}
}

func writable(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var file *os.File
		if file, err = os.CreateTemp(dir, "doctor-"); err == nil {
			return errors.Join(file.Close(), os.Remove(file.Name()))
		}
	}
	return fmt.Errorf("%s cannot be written (%w); set RECURVE_HOME to a folder that you can write", dir, errors.Unwrap(err))
}

func sandbox(ctx context.Context, declined bool) Finding {
	if declined {
		return Finding{Name: "sandbox", Status: Note, Found: "none, as --no-sandbox asks"}
	}
	runner, err := job.Sandboxed(ctx)
	if err == nil {
		return finding("sandbox", runner.Name(), nil)
	}
	f := finding("sandbox", "", err)
	if _, err := exec.LookPath("bwrap"); err == nil {
		f.Fix = lo.CoalesceOrEmpty(unlock(os.ReadFile), f.Fix)
	}
	return f
}

// unlock says how to lift the first setting of the kernel's that forbids user namespaces, or returns "".
func unlock(read func(name string) ([]byte, error)) string {
	for _, s := range []struct{ name, forbids, allows string }{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "15000"},
	} {
		if value, _ := read("/proc/sys/" + strings.ReplaceAll(s.name, ".", "/")); strings.TrimSpace(string(value)) == s.forbids {
			return fmt.Sprintf("the kernel forbids user namespaces; `sudo sysctl -w %s=%s` allows them to every program", s.name, s.allows)
		}
	}
	return ""
}

func golang(ctx context.Context, needed bool) Finding {
	version, err := ask(ctx, "go", "env", "GOVERSION")
	if err != nil {
		return Finding{"go", lo.Ternary(needed, Missing, Note), err.Error(), "for Go projects and the demo, install it from https://go.dev/dl"}
	}
	return finding("go", version, nil)
}

func bash(needed bool) Finding {
	path, err := find("bash")
	if err != nil {
		return Finding{"bash", lo.Ternary(needed, Missing, Note), err.Error(), "for probes and falsifiers, install your system's bash package"}
	}
	return finding("bash", path, nil)
}

func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", errors.New(program + " is not on PATH")
	}
	return path, nil
}

// ask runs a program from the user's PATH, away from the repository, and returns its last line.
func ask(ctx context.Context, command ...string) (string, error) {
	if _, err := find(command[0]); err != nil {
		return "", err
	}
	result, err := job.Plain{}.Run(ctx, job.Job{Tree: job.Tree{Dir: "/"}, Command: command, Env: os.Environ(), Limit: time.Minute})
	last := lo.LastOrEmpty(strings.Split(strings.TrimSpace(result.Output), "\n"))
	if err == nil && !result.OK() {
		err = fmt.Errorf("%s ends with %s: %s", command[0], result.Ending(), last)
	}
	return last, err
}
