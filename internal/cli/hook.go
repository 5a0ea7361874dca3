package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/recurve-go/recurve/internal/hook"
	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Referee an agent in your own checkout, and your commits and pushes",
		Long: `For claude, codex and gemini: the agent is sent back while the controller says to
go on, and its edits to checks are turned away. For git: a commit is scanned,
and a push is measured. Existing settings and hooks are kept.`,
		Example: `  recurve hook install claude git
  recurve hook uninstall`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return project.Usagef("say `recurve hook install` or `recurve hook uninstall`")
		},
	}
	cmd.AddCommand(
		a.setHooksCommand("install TARGET...", "Add the hooks for claude, codex, gemini or git", true),
		a.setHooksCommand("uninstall [TARGET...]", "Take them out again; with no target, all of them", false),
		a.agentHookCommand(protocol.Prompt), a.agentHookCommand(protocol.PreEdit), a.agentHookCommand(protocol.Stop),
		a.gitHookCommand("pre-commit", a.preCommit), a.gitHookCommand("pre-push", a.prePush))
	for _, sub := range cmd.Commands() {
		sub.PreRunE = a.checkFlags
	}
	return cmd
}

func (a *app) setHooksCommand(use, short string, install bool) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, ValidArgs: hook.Targets(), Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, targets []string) error {
			o, err := a.options()
			if err != nil {
				return err
			}
			done, err := hook.Set(cmd.Context(), o, install, lo.Ternary(install || len(targets) > 0, targets, hook.Targets()))
			if a.json && err == nil {
				a.document("hook", done)
				return nil
			}
			for _, file := range done.Files {
				a.say("%-9s  %s", file.Did, text.Line(file.File))
			}
			for _, note := range done.Notes {
				a.tell("%s %s", warn("note:"), note)
			}
			if err == nil && len(done.Files) == 0 {
				a.say("No hooks are installed.")
			}
			return err
		}}
}

func readStdin(ctx context.Context) ([]byte, error) {
	return unlessCancelled(ctx, func() ([]byte, error) { return io.ReadAll(os.Stdin) })
}

// agentHookCommand always exits 0, since agents read other codes as orders.
func (a *app) agentHookCommand(moment protocol.Moment) *cobra.Command {
	return &cobra.Command{Use: string(moment) + " AGENT", Short: "Answer an agent's event on stdin", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, ok := protocol.Find(args[0])
			if !ok {
				return project.Usagef("recurve has no hooks for %q", args[0])
			}
			input, readErr := readStdin(cmd.Context())
			o, err := a.options()
			var answer protocol.Answer
			if err = lo.CoalesceOrEmpty(readErr, err); err != nil {
				answer = hook.Unjudged(moment, err)
			} else {
				answer = hook.Answer(cmd.Context(), o, agent, moment, input)
			}
			if reply := agent.Reply(moment, answer); len(reply) > 0 {
				return json.NewEncoder(os.Stdout).Encode(reply)
			}
			return nil
		}}
}

func (a *app) gitHookCommand(name string, judge func(context.Context, project.Options) error) *cobra.Command {
	return &cobra.Command{Use: name, Short: "Act as git's " + name + " hook", Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			const bypass = "The owner can pass --no-verify to git."
			o, err := a.options()
			if err == nil {
				err = judge(cmd.Context(), o)
			}
			if err != nil {
				return fmt.Errorf("%w\nNothing was judged. %s", err, bypass)
			}
			if a.exit == exitNo && !a.json {
				a.tell("%s", bypass)
			}
			return nil
		}}
}

func (a *app) preCommit(ctx context.Context, o project.Options) error {
	found, err := hook.PreCommit(ctx, o, os.Getenv("GIT_INDEX_FILE"))
	if a.inspection("this commit", found); a.json && err == nil {
		a.document("pre-commit", found)
	}
	return err
}

func (a *app) prePush(ctx context.Context, o project.Options) error {
	refs, err := readStdin(ctx)
	if err != nil {
		return err
	}
	pushes, err := hook.PrePush(ctx, o, string(refs))
	for _, push := range pushes {
		a.inspection(fmt.Sprintf("%s for %s", push.Commit.Short(), text.Line(push.Ref)), push.Inspection)
	}
	if a.json && err == nil {
		a.document("pre-push", map[string]any{"pushes": pushes})
	}
	return err
}

func (a *app) inspection(what string, found hook.Inspection) {
	const most, mostOutput = 10, 600
	for _, note := range lo.Slice(found.Notes, 0, most) {
		a.tell("%s %s", warn("recurve notes:"), note)
	}
	if len(found.Refusals) == 0 {
		return
	}
	a.answer(false)
	a.tell("%s", bad("recurve refuses "+what+":"))
	for _, fix := range lo.Slice(found.Refusals, 0, most) {
		if a.tell("  %s", fix); fix.Output != "" {
			a.tell("%s", text.Indent(text.Shorten(fix.Output, mostOutput), 6))
		}
	}
	if left := len(found.Refusals) - most; left > 0 {
		a.tell("  and %d more", left)
	}
}
