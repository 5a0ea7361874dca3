// Package cli is the command line: it parses arguments, calls the package that does the work, and shows the answer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/history"
	"github.com/recurve-go/recurve/internal/notify"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world/job"
)

// The exit codes.
const (
	exitYes    = 0
	exitNo     = 1 // measured, and no
	exitUnsure = 2 // could not tell, or needs the owner
	exitUsage  = 3 // bad usage, or an invalid contract
)

// An app is one invocation.
type app struct {
	*screen
	edition   Edition
	dir       string
	json      bool
	noSandbox bool
	notify    string

	exit   int
	parsed bool // the arguments were accepted, and a command began

	// gently, if set, is called in place of ending the command on the first Ctrl-C. It reports whether it could act.
	gently atomic.Pointer[func() bool]
}

// An Edition is a program that adds to recurve.
type Edition struct {
	Name     string
	Commands []*cobra.Command
	Wrap     func(job.Runner) (job.Runner, error) // see [project.Options]
}

// Main runs a command and returns its exit code.
func Main(args []string) int { return Edition{Name: "recurve"}.Main(args) }

// Main is [Main] for the edition.
func (e Edition) Main(args []string) int {
	a := &app{screen: newScreen(), edition: e, notify: os.Getenv(notify.Variable)}
	_ = os.Unsetenv(notify.Variable) // it is often a secret, and agents inherit the environment
	ctx, stop := a.untilSignal()
	defer stop()
	cobra.EnableCommandSorting = false
	a.execute(ctx, args)
	return a.exit
}

// execute runs a command line, and reports whether it ended in an error.
func (a *app) execute(ctx context.Context, args []string) (failed bool) {
	root := a.root()
	root.SetArgs(withTextLast(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	a.clearProgress()
	if err == nil {
		return false
	}
	message, exit := err.Error(), exitFor(err)
	if !a.parsed {
		message, exit = fmt.Sprintf("%s\nRun `%s --help` for usage.", strings.TrimSpace(message), cmd.CommandPath()), exitUsage
		a.json = a.json || slices.Contains(args, "--json") // parsing may have stopped before it
	} else if ctx.Err() != nil {
		message = "interrupted"
	}
	a.tell("%s %s", bad("recurve:"), text.Clean(message))
	if a.json {
		a.document("error", map[string]any{"error": message, "exit": exit})
	}
	a.exit = exit
	return true
}

func (a *app) untilSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for s := range signals {
			if gently := a.gently.Swap(nil); s != os.Interrupt || gently == nil || !(*gently)() {
				cancel()
			}
		}
	}()
	return ctx, func() { signal.Stop(signals); close(signals); cancel() }
}

func exitFor(err error) int {
	_, contract := errors.AsType[*claims.Error](err)
	_, usage := errors.AsType[project.UsageError](err)
	_, vectors := errors.AsType[*history.Error](err)
	if contract || usage || vectors || errors.Is(err, claims.ErrNoContract) {
		return exitUsage
	}
	return exitUnsure
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   a.edition.Name,
		Short: "Leave a coding agent alone with a goal, and trust what comes back",
		Long: `recurve measures the tree after every turn of a coding agent, and alone decides
when to go on, change course, roll back or stop.

Exit codes: 0 yes, or reported; 1 measured, and no; 2 could not tell, or needs
the owner; 3 bad usage, or an invalid contract.`,
		Example: `  recurve demo                        # see the loop catch a cheating agent
  recurve init                        # failing tests become goals, the others guards
  recurve plan goal.md --agent claude # draft checks for a goal, and approve them
  recurve run --agent claude`,
		Version: system.Build(), SilenceErrors: true, SilenceUsage: true,
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "work in the repository at `DIR`")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.noSandbox, "no-sandbox", false, "run checks and agents with all your rights")
	_ = root.MarkPersistentFlagDirname("directory")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Work:", []*cobra.Command{a.demoCommand(), a.doctorCommand(), a.initCommand(), a.admitCommand(), a.planCommand(), a.addCommand(), a.importCommand(), a.approveCommand(), a.runCommand(), a.pauseCommand(), a.stopCommand()}},
		{"Review:", []*cobra.Command{a.statusCommand(), a.reportCommand(), a.uiCommand(), a.receiptCommand()}},
		{"Measure:", []*cobra.Command{a.senseCommand(), a.matrixCommand(), a.traceCommand(), a.frontierCommand(), a.drillCommand(), a.nextCommand(), a.verifyCommand(), a.decideCommand()}},
		{"Integrate:", []*cobra.Command{a.hookCommand(), a.mcpCommand(), a.proposeCommand()}},
		{"Explore:", []*cobra.Command{a.conjectureCommand(), a.exploreCommand()}},
		{"Decide as the owner:", []*cobra.Command{a.answerCommand(), a.confirmCommand(), a.waiveCommand(), a.deferCommand(), a.exemptCommand(), a.pinCommand(), a.digestCommand(), a.schemaCommand()}},
		{"Serve:", a.edition.Commands},
	} {
		if len(group.commands) == 0 {
			continue
		}
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			if cmd.GroupID, cmd.PreRunE = group.title, a.checkFlags; cmd.ValidArgsFunction == nil {
				cmd.ValidArgsFunction = cobra.NoFileCompletions
			}
			root.AddCommand(cmd)
		}
	}
	addBuiltins(root)
	return root
}

// An action is the body of a command that works in a repository.
type action func(ctx context.Context, p *project.Project, args []string) error

func (a *app) inProject(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		o, err := a.options()
		if err != nil {
			return err
		}
		return a.open(cmd.Context(), o, func(p *project.Project) error {
			if p.Unsandboxed != nil && cmd.Name() != "run" && cmd.Name() != "plan" && cmd.Annotations["reads"] == "" {
				a.tell("%s checks run with all your rights, as there is %s", warn("note:"), text.Line(p.Unsandboxed.Error()))
			}
			return do(cmd.Context(), p, args)
		})
	}
}

func (a *app) open(ctx context.Context, o project.Options, use func(*project.Project) error) error {
	p, err := project.Open(ctx, o)
	if err != nil {
		return err
	}
	defer p.Close()
	if err = use(p); p.Unrecorded != nil {
		a.tell("%s this measurement is not kept as evidence: %s", warn("note:"), text.Line(p.Unrecorded.Error()))
	}
	return err
}

// reply shows the result of a call that has not failed, as a document or as a line.
func (a *app) reply(err error, kind string, fields any, format string, args ...any) error {
	if err == nil && a.json {
		a.document(kind, fields)
	} else if err == nil {
		a.say(format, args...)
	}
	return err
}

// answer sets the exit code of a question that was measured.
func (a *app) answer(yes bool) {
	if a.exit = exitYes; !yes {
		a.exit = exitNo
	}
}

func (a *app) options() (project.Options, error) {
	home, err := system.FindHome()
	return project.Options{Dir: a.dir, Home: home, NoSandbox: a.noSandbox, Progress: a.progress, Wrap: a.edition.Wrap}, err
}
