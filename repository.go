package recurve

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/orphan"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/internal/system"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// Options say where [Run] works, and with whom.
type Options struct {
	Dir    string // a folder of the repository; by default the current one
	Branch string // a new branch, for the certified commits
	Actor  Actor  // the builder and the author

	// All that follow are optional.

	// Runner runs checks and agents. By default it is the platform's sandbox, and Run fails with [job.ErrNoSandbox] if that does not work.
	Runner job.Runner
	// Observe is told of each event, as [Loop.Observe] is.
	Observe func(Event)
	// Adjust may change the loop before it starts: its limits, say, or the actor of a role.
	Adjust func(*Loop)
}

// Run works on the contract that is committed at a repository's HEAD, which it takes as approved, and returns
// the last event. A run that stops short has no error: the event's Verdict and Reason say how it ended.
// The work tree is left alone, and no evidence log is written.
func Run(ctx context.Context, o Options) (_ Event, err error) {
	if o.Actor == nil {
		return Event{}, errors.New("there is no agent; set Options.Actor")
	}
	config, err := o.open(ctx)
	if err != nil {
		return Event{}, err
	}
	repo := config.Repo
	defer func() { err = errors.Join(err, repo.Close()) }()
	tree, contract, err := committedContract(ctx, repo)
	if err != nil {
		return Event{}, err
	}
	unlock, err := clone.LockRun(repo, "a program's, on the branch "+o.Branch)
	if err != nil {
		return Event{}, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	defer orphan.Guard()()
	sensor, err := sense.New(config)
	if err != nil {
		return Event{}, err
	}
	defer sensor.Close()
	branch, err := NewBranch(ctx, config, o.Branch)
	if err != nil {
		return Event{}, err
	}
	defer branch.Close()
	loop := Loop{
		World: branch, Sensor: sensor, Actors: map[actor.Role]Actor{actor.Builder: o.Actor, actor.Author: o.Actor},
		Limits: contract.Settings.Limits, Secrets: rails.Secrets(repo, contract.Settings), Observe: o.Observe,
	}
	if o.Adjust != nil {
		o.Adjust(&loop)
	}
	return loop.Run(ctx, repo.Head, tree, contract)
}

func (o Options) open(ctx context.Context) (sense.Config, error) {
	home, err := system.FindHome()
	config := sense.Config{Runner: o.Runner, Hide: []string{home.Cache, home.Config}}
	if err == nil && config.Runner == nil {
		config.Runner, err = job.Sandboxed(ctx)
	}
	if err == nil {
		// The command's own checkout may hold the work of a killed run, which only the command can recover.
		config.Repo, err = world.Open(ctx, cmp.Or(o.Dir, "."), filepath.Join(home.Cache, "library"))
	}
	return config, err
}

// committedContract refuses a contract under which a success would mean nothing, or an agent would hold what the rails forbid.
func committedContract(ctx context.Context, repo *world.Repo) (world.Tree, *claims.Contract, error) {
	tree, err := repo.TreeOf(ctx, repo.Head)
	if err != nil {
		return "", nil, err
	}
	contract, err := sense.LoadContract(ctx, repo, tree)
	if err != nil {
		return "", nil, err
	}
	return tree, contract, errors.Join(goals.RequireClaim(contract), goals.RequireTraced(contract), rails.ForAgents(repo, contract.Settings))
}
