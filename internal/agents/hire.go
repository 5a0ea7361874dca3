package agents

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"mvdan.cc/sh/v3/syntax"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/internal/preset"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/world/job"
)

// Hire makes an agent of a preset's name or a shell command.
func Hire(ctx context.Context, p *project.Project, settings claims.Settings, command string) (*Agent, error) {
	presets := preset.With(settings.Presets)
	added := lo.MapToSlice(settings.Env, func(name, value string) string { return name + "=" + value })
	// A fleet's key opens the sealed files in its store, and a shell may export it for recurve too.
	inherited := lo.Reject(git.Environ(), func(pair string, _ int) bool { return strings.HasPrefix(pair, "RECURVE_FLEET_") })
	a, err := actor.NewAgent(command, settings.Presets, inherited)
	if errors.Is(err, actor.ErrNoPreset) {
		return hireShell(ctx, p, settings, presets, command, append(inherited, added...))
	} else if err != nil {
		return nil, project.Usagef("%v", err)
	}
	a.Env = append(a.Env, added...)
	name, described := a.Name, presets[a.Name]
	agent := &Agent{Command: command, Preset: name, Billing: "billed as its own settings say", Actor: a}
	if payers := described.Payers(a.Environment()); len(payers) > 0 {
		agent.Billing = "billed to " + payers[0].Says
		if unused, ok := lo.Find(payers, func(b preset.Billing) bool { return b.Subscription }); ok && !payers[0].Subscription {
			agent.Notes = append(agent.Notes, fmt.Sprintf("%s is %s, not to %s; %s to use that", name, agent.Billing, unused.Says,
				lo.Ternary(payers[0].Env != "", "unset "+payers[0].Env, "change its settings")))
		}
	}
	agent.Notes = append(agent.Notes, unmeasured(name, described, settings.Limits)...)
	agent.Fault, err = missing(ctx, p, settings, described.Program, job.Job{Env: a.Environment(), Login: a.Login()})
	return agent, err
}

// hireShell only warns: a command may do anything before it starts its program.
func hireShell(ctx context.Context, p *project.Project, settings claims.Settings, presets preset.Set, command string, env []string) (*Agent, error) {
	agent, program := &Agent{Command: command, Actor: actor.Shell{Command: command, Env: env}}, programOf(command)
	if settings.Limits.Dollars > 0 || settings.Limits.Tokens > 0 {
		agent.Notes = []string{"a shell command reports no spend, so limits.dollars and limits.tokens cannot be enforced"}
		if lo.HasKey(presets, program) {
			agent.Notes[0] += fmt.Sprintf("; for the preset, write only %s, or %[1]s:MODEL", program)
		}
	}
	if program == "" {
		return agent, nil
	}
	fault, err := missing(ctx, p, settings, program, job.Job{Env: env, Logins: true})
	agent.Notes = lo.Compact(append(agent.Notes, fault))
	return agent, err
}

// programOf returns the first word of a simple command, or "".
func programOf(command string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return ""
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || len(call.Args) == 0 || strings.ContainsAny(call.Args[0].Lit(), `~*?[\`) {
		return ""
	}
	return call.Args[0].Lit()
}

func unmeasured(name string, p preset.Preset, limits claims.Limits) (notes []string) {
	tokens, dollars := p.Reaches()
	for _, budget := range []struct {
		what  string
		set   bool
		reach preset.Reach
	}{{"dollars", limits.Dollars > 0, dollars}, {"tokens", limits.Tokens > 0, tokens}} {
		switch {
		case budget.set && budget.reach == preset.Never:
			notes = append(notes, fmt.Sprintf("%s reports no %s, so limits.%[2]s cannot be enforced for it", name, budget.what))
		case budget.set && budget.reach == preset.AfterTurn:
			notes = append(notes, fmt.Sprintf("%s reports its %s only when a turn ends, so one turn can overrun limits.%[2]s", name, budget.what))
		}
	}
	return notes
}

// missing says why an agent's job would not find a program, or returns "". It only looks the program up.
func missing(ctx context.Context, p *project.Project, settings claims.Settings, program string, j job.Job) (string, error) {
	j.Command, j.Limit = []string{"/bin/sh", "-c", `command -v -- "$0"`, program}, time.Minute
	j.Tree = job.Tree{Dir: p.Repo.Root, At: p.Repo.Root, ReadOnly: true, Hide: slices.Concat(p.Config.Hide, []string{p.Repo.Cache})}
	result, err := p.Config.Runner.Run(ctx, j)
	if err != nil {
		return "", err
	}
	if result.OK() {
		return leftBehind(ctx, p, settings, strings.TrimSpace(result.Output))
	}
	if result, err = (job.Plain{}).Run(ctx, j); err == nil && result.OK() {
		return fmt.Sprintf("the sandbox hides %s, or what it links to; install it elsewhere", strings.TrimSpace(result.Output)), nil
	}
	if strings.Contains(program, "/") {
		return lo.Ternary(settings.Setup != "" && !filepath.IsAbs(program), "", "there is no program "+program+"; correct its path"), err
	}
	return program + " is not on PATH; install it, or name another agent", err
}

// leftBehind explains a program that is in the user's checkout, and so in no agent's.
func leftBehind(ctx context.Context, p *project.Project, settings claims.Settings, path string) (string, error) {
	name, inside := strings.CutPrefix(path, p.Repo.Root+"/")
	if name = filepath.Clean(name); !strings.Contains(path, "/") || !filepath.IsLocal(name) || settings.Setup != "" ||
		paths.Match(settings.Carry, name) || inside && !p.Config.Runner.Isolates() {
		return "", nil
	}
	tree, err := p.Repo.TreeOf(ctx, p.Repo.Head)
	if err != nil {
		return "", err
	}
	files, err := p.Repo.List(ctx, tree)
	// A link or a submodule may stand for a folder above it.
	for above := name; above != "."; above = filepath.Dir(above) {
		if err != nil || files.Find(above).Exists() {
			return "", err
		}
	}
	return name + " is not committed, so an agent's checkout lacks it; commit it, or add it to `carry`", nil
}

// Installed lists the built-in presets whose programs are on PATH. It starts none.
func Installed() []string {
	presets := preset.With(nil)
	return lo.Filter(presets.Names(), func(name string, _ int) bool {
		_, err := exec.LookPath(presets[name].Program)
		return err == nil
	})
}
