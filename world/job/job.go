// Package job is the one way that recurve runs a check or an agent: a tree, a
// command, an environment and limits go in; an exit, output and files come out.
package job

import (
	"context"
	"fmt"
	"io"
	"time"
)

// A Runner runs jobs. It is safe for concurrent use.
type Runner interface {
	// Run returns once the job and all its descendants are dead. An error
	// means that the job could not be run or ctx ended, never that it failed.
	Run(ctx context.Context, j Job) (Result, error)

	// Isolates reports whether each job has a tree of its own. If not, a job
	// runs in Tree.Dir itself, borrows nothing, and its writes there last.
	Isolates() bool

	// Name names the sandbox, for evidence. It is [NoSandbox] if there is none.
	Name() string
}

// NoSandbox is the name of [Plain].
const NoSandbox = "none"

// Out stands for an empty folder, inside a word of a job's Command or Env.
// The files that the job leaves there come back in [Result.Files].
const Out = "{recurve:out}"

// A Job is one command.
type Job struct {
	Tree    Tree
	Dir     string // the working folder, from the tree's root
	Command []string
	Env     []string // the whole environment
	Stdin   string
	Limit   time.Duration // 0 for none
	Brief   bool          // its work is expected to take less time than starting it
	Network bool
	Logins  bool // show the logins of all coding agents
	Login   Login

	// Paths that the job needs: to read, to change for good, and to change for itself alone.
	Read, Write, Scratch []string

	// Watch, if set, gets all output as it comes, however much Result.Output keeps.
	Watch io.Writer
	// Started, if set, is called when the job's time begins to count.
	Started func()

	// These matter only to a [Fleet].
	Travel  Travel
	Only    string // if set, the [Result.Address] of the one worker that may take it
	Pace    *Pace  // needed for a job with a Watch to travel
	Builds  bool   // it may run the go command, and so wants a warm build cache
	Kit     Kit
	Brought []Brought
}

// A Tree is the checkout that a job works in.
type Tree struct {
	Dir      string            // where it is
	At       string            // where the job sees it
	Keep     bool              // whether the job's writes last
	ReadOnly bool              // whether the job cannot write at all
	Audit    bool              // whether [Result.Changed] is wanted
	Collect  []string          // globs of the files that are wanted in [Result.Written]; without isolation, older ones are removed
	Borrow   map[string]string // folders from elsewhere, by their path in the tree; writes never last
	Hide     []string          // folders that the job must not see
}

// Root is the path at which r shows the tree to a job.
func (t Tree) Root(r Runner) string {
	if r.Isolates() {
		return t.At
	}
	return t.Dir
}

// A Result is how a job ended.
type Result struct {
	Exit     int // 128+n after signal n, as in a shell
	TimedOut bool
	Output   string // stdout and stderr; past MaxOutput, its start and its end
	Files    map[string][]byte
	Changed  []string  // the files of the tree that the job altered in its own copy
	Written  []Written // those that it wrote and that Tree.Collect matches, in order
	Duration time.Duration

	// Of a job that travelled.
	Worker   string
	Address  string   // tells that worker from all others, whatever their names
	Failures []string // the tests that failed, or "" for a failure that names none
	Fault    string   // why the rest is not to be believed
}

// OK reports whether the job ran to its end and exited with 0.
func (r Result) OK() bool { return r.Exit == 0 && !r.TimedOut }

// Signalled reports whether a signal ended the job.
func (r Result) Signalled() bool { return r.Exit > 128 && r.Exit <= 128+64 }

// Unstartable reports whether the command was not found or could not be executed.
func (r Result) Unstartable() bool { return r.Exit == exitNoPermission || r.Exit == exitNotFound }

const (
	exitNoPermission = 126
	exitNotFound     = 127
)

// Ending says in words how the job ended.
func (r Result) Ending() string {
	switch {
	case r.Fault != "":
		return r.Fault
	case r.TimedOut:
		return "timed out after " + r.Duration.Round(100*time.Millisecond).String()
	case r.Signalled():
		return fmt.Sprintf("killed by signal %d", r.Exit-128)
	case r.Exit == exitNotFound:
		return "exit 127, command not found"
	case r.Exit == exitNoPermission:
		return "exit 126, command not executable"
	}
	return fmt.Sprintf("exit %d", r.Exit)
}
