// Package doctor finds what a machine lacks for recurve, and says how to get it.
// It starts no agent, no test runner and no program of the repository's.
package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/agents"
	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/world"
)

// A Status says whether a finding stands in the way.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Note    Status = "note" // it is lacking or unknown, and nothing here is known to need it
	Missing Status = "missing"
)

// A Finding is about one thing that recurve uses.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Found  string `json:"found"`
	Fix    string `json:"fix,omitempty"`
}

// A Report is ready if nothing is missing.
type Report struct {
	Version  string    `json:"version"`
	Ready    bool      `json:"ready"`
	Findings []Finding `json:"findings"`
}

// Examine looks at the machine, and at the repository around dir if there is one.
func Examine(ctx context.Context, dir string, noSandbox bool) Report {
	findings := examine(ctx, dir, noSandbox)
	return Report{system.Version(), !lo.SomeBy(findings, isMissing), findings}
}

func isMissing(f Finding) bool { return f.Status == Missing }

func examine(ctx context.Context, dir string, noSandbox bool) []Finding {
	platform := finding("platform", system.Platform, system.Check())
	if isMissing(platform) {
		return []Finding{platform} // all else is wanted inside WSL
	}
	version, err := git.Version(ctx)
	home, folders := folders()
	basics := append([]Finding{platform, finding("git", version, err)}, folders...)
	machine := append(basics, sandbox(ctx, noSandbox))
	var needs needs
	var own []Finding
	if !lo.SomeBy(basics, isMissing) {
		needs, own = repository(ctx, project.Options{Dir: dir, Home: home, NoSandbox: noSandbox})
	}
	return append(append(machine, golang(ctx, needs.golang), bash(needs.bash)), own...)
}

// needs says which of the programs that a machine may do without are used by a repository.
type needs struct{ golang, bash bool }

func repository(ctx context.Context, o project.Options) (needs, []Finding) {
	p, err := project.Open(ctx, o)
	if errors.Is(err, world.ErrNoRepository) {
		return needs{}, []Finding{{"repository", Note, "there is none here", "run `recurve doctor` in one to check its runners and agents"}}
	} else if err != nil {
		return needs{}, []Finding{finding("repository", "", err)}
	}
	defer p.Close()
	contract, err := p.Contract(ctx)
	state := finding("contract", claims.SettingsFile, err)
	if errors.Is(err, claims.ErrNoContract) {
		state.Status = Note
		contract, err = p.ContractOrDefault(ctx) // what `init` would write
	}
	findings := []Finding{finding("repository", p.Repo.Root, nil), state}
	if err != nil {
		return needs{}, findings
	}
	all := append(lo.FilterMap(contract.Claims, func(c claims.Claim, _ int) (claims.Claim, bool) { return c.Unseen() }), contract.Claims...)
	names := lo.Uniq(lo.FilterMap(all, func(c claims.Claim, _ int) (string, bool) { return c.Tests.Runner, c.Test != "" }))
	for _, name := range lo.Compact(names) {
		findings = append(findings, runner(ctx, name, p.Repo.Root, contract.Settings))
	}
	probes := lo.SomeBy(all, func(c claims.Claim) bool { return c.Probe != "" })
	return needs{lo.Contains(names, "") || exists(p.Repo.Root, "go.mod"), probes}, append(findings, team(ctx, p, contract.Settings)...)
}

func team(ctx context.Context, p *project.Project, settings claims.Settings) []Finding {
	settings.Limits = claims.Limits{} // which budgets can be enforced is for `run` to say
	named, err := agents.Find(ctx, p, settings, "")
	switch {
	case err != nil:
		return []Finding{finding("agents", "", err)}
	case len(named) == 0:
		return []Finding{{"agents", Note, "the contract names none", "pass --agent to `plan` and `run`, or set agents.builder in " + claims.SettingsFile}}
	}
	return lo.Map(named, func(agent *agents.Agent, _ int) Finding {
		name := string(agent.Roles[0])
		switch {
		case agent.Fault != "":
			return explained(name, Missing, agent.Fault)
		case len(agent.Notes) > 0: // a shell command whose first word is no program, or a preset that bills a key
			return explained(name, lo.Ternary(agent.Preset == "", Missing, Note), agent.Notes[0])
		}
		return finding(name, strings.Join(lo.Compact([]string{agent.Command, agent.Billing}), ", "), nil)
	})
}

func finding(name, found string, err error) Finding {
	if err != nil {
		return explained(name, Missing, err.Error())
	}
	return Finding{Name: name, Status: OK, Found: found}
}

// explained splits one of recurve's messages, which end in their next step.
func explained(name string, status Status, message string) Finding {
	if at := strings.LastIndex(message, "; "); at >= 0 {
		return Finding{name, status, message[:at], message[at+2:]}
	}
	return Finding{Name: name, Status: status, Found: message}
}
