// Package hook answers the hooks of agents and of git, and installs them.
package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/hook/hookfile"
	"github.com/recurve-go/recurve/internal/hook/protocol"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/world"
)

const gitTarget = "git"

// Targets lists what hooks can be installed for.
func Targets() []string {
	return append(lo.Map(protocol.Agents, func(a protocol.Agent, _ int) string { return a.Name }), gitTarget)
}

// An Installation is what was done to install hooks, or to remove them.
type Installation struct {
	Files []hookfile.Change `json:"files"`
	Notes []string          `json:"notes"`
}

// Set installs or removes the hooks of some of the [Targets].
func Set(ctx context.Context, o project.Options, install bool, targets []string) (Installation, error) {
	if unknown := lo.Without(targets, Targets()...); len(unknown) > 0 || len(targets) == 0 {
		return Installation{}, project.Usagef("name one or more of %s", strings.Join(Targets(), ", "))
	}
	repo, err := world.Open(ctx, o.Dir, o.Home.Cache)
	if err != nil {
		return Installation{}, err
	}
	hooks, err := clone.HooksDir(ctx, repo)
	if err != nil {
		return Installation{}, err
	}
	plan := hookfile.Plan{Install: install, Site: hookfile.Site{Root: repo.Root, Hooks: hooks, Notes: filepath.Join(repo.CommonDir, "recurve", "installed")}}
	agents := lo.Filter(protocol.Agents, func(a protocol.Agent, _ int) bool { return lo.Contains(targets, a.Name) })
	if err = plan.Agents(agents); err == nil && lo.Contains(targets, gitTarget) {
		err = plan.Git()
	}
	if err != nil {
		return Installation{}, err
	}
	done := Installation{Notes: []string{}}
	if done.Files, err = plan.Apply(); install {
		_, missing := exec.LookPath("recurve")
		done.Notes = lo.Compact(append(lo.Map(agents, func(a protocol.Agent, _ int) string { return a.Then }),
			lo.Ternary(missing == nil, "", "The hooks run `recurve`, which is not on PATH; until it is, they check nothing."),
			lo.Ternary(refereed(repo), "", "The hooks do nothing until there is a contract; run `recurve init`.")))
	}
	return done, err
}

// refereed is also true where an agent has deleted the contract since its turn began.
func refereed(repo *world.Repo) bool {
	_, err := os.Lstat(filepath.Join(repo.Root, claims.SettingsFile))
	if err != nil {
		_, err = os.Stat(pin.DeskFile(repo))
	}
	return err == nil
}

// hooked opens the repository as cheaply as can be. It returns nil where hooks have nothing
// to say: outside a checkout with a commit, and inside a run, which has its own referee.
func hooked(ctx context.Context, o project.Options) (*world.Repo, error) {
	if os.Getenv("RECURVE_ROLE") != "" {
		return nil, nil
	}
	repo, err := world.Open(ctx, o.Dir, o.Home.Cache)
	if errors.Is(err, world.ErrNoCommit) || errors.Is(err, world.ErrNoRepository) || errors.Is(err, world.ErrNoWorkTree) {
		return nil, nil
	}
	return repo, err
}

// with opens the whole project, for what needs a sensor.
func with[T any](ctx context.Context, o project.Options, use func(*project.Project) (T, error)) (result T, err error) {
	p, err := project.Open(ctx, o)
	if err != nil {
		return result, err
	}
	defer p.Close()
	return use(p)
}

// Answer answers what an agent has sent. It has no error, since a fault of
// recurve's must not hold the agent; the user is told that nothing was judged.
func Answer(ctx context.Context, o project.Options, agent protocol.Agent, moment protocol.Moment, input []byte) protocol.Answer {
	answer, err := agentHook(ctx, o, agent, moment, input)
	if err != nil && !errors.Is(err, claims.ErrNoContract) { // as on a branch that is older than the contract
		return Unjudged(moment, err)
	}
	return answer
}

// Unjudged is the answer of a hook that could not do its work.
func Unjudged(moment protocol.Moment, err error) protocol.Answer {
	what := map[protocol.Moment]string{protocol.Prompt: "could not note where this turn starts", protocol.PreEdit: "could not check this edit", protocol.Stop: "could not judge the work, so it is unverified"}
	return protocol.Answer{Notice: fmt.Sprintf("recurve %s: %s", what[moment], text.Line(err.Error()))}
}

func agentHook(ctx context.Context, o project.Options, agent protocol.Agent, moment protocol.Moment, input []byte) (protocol.Answer, error) {
	event, err := protocol.Parse(input)
	if err != nil || moment == protocol.PreEdit && len(event.Edits) == 0 {
		return protocol.Answer{}, err
	}
	event.Dir = lo.CoalesceOrEmpty(event.Dir, o.Dir)
	// The agent may have left its project's folder.
	for _, o.Dir = range lo.Uniq(lo.Compact([]string{event.Dir, os.Getenv(agent.Folder)})) {
		repo, err := hooked(ctx, o)
		switch {
		case err != nil:
			return protocol.Answer{}, err
		case repo == nil || !refereed(repo):
		case moment == protocol.Prompt:
			return protocol.Answer{}, verify.BeginTurn(ctx, repo, event)
		case moment == protocol.PreEdit:
			return beforeEdit(ctx, o, repo, event)
		default:
			return with(ctx, o, func(p *project.Project) (protocol.Answer, error) { return verify.EndTurn(ctx, p, event) })
		}
	}
	return protocol.Answer{}, nil
}
