package world

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/system"
)

// git is a way to call the git program: from a folder, with settings and variables.
type git struct {
	dir    string
	config []string
	env    []string
	// apart keeps it from the terminal, whose Ctrl-C would end it behind recurve's back.
	apart bool
}

// quiet keeps git from running the user's programs, and from trusting any
// shortcut that could hide a change.
var quiet = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.untrackedCache=false", "core.splitIndex=false",
	"core.sparseCheckout=false", "index.sparse=false", "core.ignoreStat=false", "core.checkStat=default",
	"core.trustctime=true", "core.safecrlf=false", "submodule.recurse=false", "commit.gpgSign=false",
	"gc.auto=0", "maintenance.auto=false", "apply.whitespace=nowarn",
}

// Inside a git hook these point at another command's index or repository.
var inherited = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}

// Environ is the process's environment without the variables that tie git to one repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(inherited, name)
	})
}

func newGit(dir string) git {
	return git{dir, quiet, append(Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0"), true}
}

func (g git) with(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

// A GitError is a failure of the git program.
type GitError struct {
	Command string
	Exit    int
	Stderr  string
}

// Error gives git's own complaint.
func (e *GitError) Error() string { return fmt.Sprintf("git %s: %s", e.Command, e.Stderr) }

// saidNo reports whether git exited with 1, which for a question means no rather than a fault.
func saidNo(err error) bool {
	failure, ok := errors.AsType[*GitError](err)
	return ok && failure.Exit == 1
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	var argv []string
	for _, setting := range g.config {
		argv = append(argv, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(argv, args...)...)
	if cmd.Dir, cmd.Env = g.dir, g.env; g.apart {
		system.Detach(cmd)
	}
	return cmd
}

// pipe runs git with the given input and returns all its output.
func (g git) pipe(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := g.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &GitError{args[0], exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// line returns output without its last line end.
func (g git) line(ctx context.Context, input []byte, args ...string) (string, error) {
	out, err := g.pipe(ctx, input, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// records returns the output of a command that ends each record with NUL.
func (g git) records(ctx context.Context, input []byte, args ...string) ([]string, error) {
	out, err := g.pipe(ctx, input, args...)
	all := strings.Split(string(out), "\x00")
	return all[:len(all)-1], err
}

func (g git) run(ctx context.Context, args ...string) error {
	_, err := g.pipe(ctx, nil, args...)
	return err
}

func joinRecords(records []string) []byte {
	out := []byte{}
	for _, record := range records {
		out = append(append(out, record...), 0)
	}
	return out
}
