// Command trial runs a real coding agent under recurve, against a mock model.
//
//	go run ./internal/trial PRESET PROGRAM [SCENARIO...]
//
// Install a copy of the agent for the purpose. The trial has an empty environment,
// a throwaway home and a network of its own, so the agent reaches no provider and no login.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/system"
)

// inside names the variable that marks the confined copy of this program.
const inside = "TRIAL_CONFINED"

// Where the confined copy finds its own programs, and works.
const (
	tools = "/trial/tools"
	space = "/trial/space"
)

func main() {
	var keep string
	cmd := &cobra.Command{
		Use:   "trial PRESET PROGRAM [SCENARIO...]",
		Short: "Run a real coding agent under recurve, against a mock model",
		Args:  cobra.MinimumNArgs(2), SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !lo.HasKey(providers, args[0]) {
				return fmt.Errorf("there is no mock for %s; choose one of %s", args[0], strings.Join(slices.Sorted(maps.Keys(providers)), ", "))
			}
			if os.Getenv(inside) != "" {
				return tryAll(cmd.Context(), args[0], args[1], args[2:])
			}
			return confine(args[0], args[1], args[2:], keep)
		},
	}
	cmd.Flags().StringVar(&keep, "keep", "", "leave each scenario's repository, events and agent output in `DIR`")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

// confine starts this program again, where there is only the system's software and the agent.
func confine(preset, program string, chosen []string, keep string) error {
	temp, err := os.MkdirTemp("", "recurve-trial-")
	if err != nil {
		return err
	}
	defer func() { _ = system.RemoveAll(temp) }()
	bin, work := filepath.Join(temp, "tools"), lo.CoalesceOrEmpty(keep, filepath.Join(temp, "space"))
	program, err = filepath.Abs(program)
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err = errors.Join(err, os.MkdirAll(work, 0o700)); err != nil {
		return err
	}
	const module = "github.com/recurve-go/recurve"
	if err := show(exec.Command("go", "build", "-o", bin+"/", module+"/cmd/recurve", module+"/internal/trial")); err != nil {
		return err
	}
	// The sandbox inside gives the agent a /proc of its own, which the kernel allows only over a whole one.
	args := []string{"--unshare-user", "--unshare-net", "--unshare-ipc", "--die-with-parent", "--bind", "/proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"}
	path := []string{tools, "/usr/bin", "/bin"}
	shown := []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/hosts", "/etc/passwd", "/etc/ssl", installation(program)}
	for _, tool := range []string{"node", "bwrap"} {
		if found, err := exec.LookPath(tool); err == nil {
			dir := filepath.Dir(lo.Must(filepath.EvalSymlinks(found)))
			path, shown = append(path, dir), append(shown, dir)
		}
	}
	for _, dir := range shown {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	if os.Getuid() == 0 { // or it could not map itself into recurve's sandbox
		args = append(args, "--cap-add", "CAP_SETFCAP")
	}
	args = append(args, "--ro-bind", bin, tools, "--bind", work, space, "--chdir", space, "--", tools+"/trial", preset, program)
	cmd := exec.Command("bwrap", append(args, chosen...)...)
	cmd.Env = []string{inside + "=1", "PATH=" + strings.Join(lo.Uniq(path), ":")}
	return show(cmd)
}

// installation is the folder that a program needs: the whole of an npm or Python install, or its own.
func installation(program string) string {
	if root, _, ok := strings.Cut(program, "/node_modules/"); ok {
		return root + "/node_modules"
	}
	return strings.TrimSuffix(filepath.Dir(program), "/bin")
}

func show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
