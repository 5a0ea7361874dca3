// Package git starts the git program, for packages world and clone.
package git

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

// A Caller is a way to call the git program: from a folder, with settings and variables.
type Caller struct {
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

// At calls git from a folder, with none of the user's programs and no terminal.
func At(dir string) Caller {
	return Caller{dir, quiet, append(Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0"), true}
}

// In is [At] for one work tree of a repository.
func In(root, gitDir string) Caller { return At(root).With("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root) }

// AsUser calls git as the user would, with their hooks, signing and terminal.
func AsUser(dir string) Caller { return Caller{dir: dir, env: Environ()} }

// From starts git in another folder.
func (g Caller) From(dir string) Caller {
	g.dir = dir
	return g
}

// Configured lets the user's own settings count.
func (g Caller) Configured() Caller {
	g.config = nil
	return g
}

// With adds variables.
func (g Caller) With(env ...string) Caller {
	g.env = slices.Concat(g.env, env)
	return g
}

// An Error is a failure of the git program.
type Error struct {
	Command string
	Exit    int
	Stderr  string
}

// Error gives git's own complaint.
func (e *Error) Error() string { return fmt.Sprintf("git %s: %s", e.Command, e.Stderr) }

// SaidNo reports whether git exited with 1, which for a question means no rather than a fault.
func SaidNo(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Exit == 1
}

// Command is for a caller that needs the process itself.
func (g Caller) Command(ctx context.Context, args ...string) *exec.Cmd {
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

// Pipe runs git with the given input and returns all its output.
func (g Caller) Pipe(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := g.Command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &Error{args[0], exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// Line returns output without its last line end.
func (g Caller) Line(ctx context.Context, input []byte, args ...string) (string, error) {
	out, err := g.Pipe(ctx, input, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Records returns the output of a command that ends each record with NUL.
func (g Caller) Records(ctx context.Context, input []byte, args ...string) ([]string, error) {
	out, err := g.Pipe(ctx, input, args...)
	all := strings.Split(string(out), "\x00")
	return all[:len(all)-1], err
}

// Run is for a command whose output says nothing.
func (g Caller) Run(ctx context.Context, args ...string) error {
	_, err := g.Pipe(ctx, nil, args...)
	return err
}

// JoinRecords ends each record with NUL.
func JoinRecords(records []string) []byte {
	out := []byte{}
	for _, record := range records {
		out = append(append(out, record...), 0)
	}
	return out
}

// Who commits when git has no identity.
const (
	FallbackName  = "recurve"
	FallbackEmail = "recurve@localhost"
)

// Identity gives the variables that stand in for a name to commit under, where git has none.
func (g Caller) Identity(ctx context.Context) (env []string) {
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if g.Run(ctx, "var", who+"_IDENT") != nil {
			env = append(env, who+"_NAME="+FallbackName, who+"_EMAIL="+FallbackEmail)
		}
	}
	return env
}

// UpdateIndex gives names to `git update-index`.
func (g Caller) UpdateIndex(ctx context.Context, names []string, flags ...string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := g.Pipe(ctx, JoinRecords(names), slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})...)
	return err
}
