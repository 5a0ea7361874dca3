package recurve

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Branch is the [World] of a run in a git repository.
type Branch struct {
	// Keep lists trees that Tidy spares, beside the run's.
	Keep []world.Tree

	name  string
	head  world.Commit // the last certified commit, or the base
	saved string       // the prefix of its refs
	lab   *lab.Lab

	cycles int
	tidied time.Time
}

// NewBranch creates the run's branch at the repository's HEAD, and takes a checkout for agents.
func NewBranch(ctx context.Context, config sense.Config, name string) (*Branch, error) {
	if err := clone.CheckBranch(ctx, config.Repo, name); err != nil {
		return nil, err
	}
	if err := config.Repo.SetRef(ctx, "refs/heads/"+name, "", config.Repo.Head); err != nil {
		return nil, err
	}
	return OpenBranch(config, name, FreeRefs(ctx, config.Repo, name), config.Repo.Head)
}

// FreeRefs finds a prefix for the refs that a new run saves. An earlier run may have had a branch of the same name.
func FreeRefs(ctx context.Context, repo *world.Repo, branch string) string {
	folder := "refs/recurve/" + strings.ReplaceAll(strings.TrimPrefix(branch, "recurve/"), "/", "-")
	free := folder
	for n := 2; repo.HasRefs(ctx, free); n++ {
		free = fmt.Sprint(folder, ".", n)
	}
	return free + "/"
}

// OpenBranch takes a checkout for agents, and touches no ref: see [Branch.Mend] and [Branch.Place].
func OpenBranch(config sense.Config, name, refs string, head world.Commit) (*Branch, error) {
	l, err := lab.New(config, "run") // only a run uses these, so a killed one's work stays there
	return &Branch{name: name, head: head, saved: refs, lab: l, tidied: time.Now()}, err
}

// Close frees the checkout.
func (b *Branch) Close() error { return b.lab.Close() }

func (b *Branch) ref() string { return "refs/heads/" + b.name }

// Work implements [World].
func (b *Branch) Work(ctx context.Context, green *sense.Measurement, from world.Tree, use func(job.Runner)) (world.Product, error) {
	bench, err := b.lab.Bench(ctx, from, b.head, green.Contract.Settings, green.Tools())
	if err != nil {
		return world.Product{}, err
	}
	return bench.Work(ctx, use)
}

// Checkpoint implements [World].
func (b *Branch) Checkpoint(ctx context.Context, tree world.Tree, message string, announce func(world.Commit) error) (world.Commit, error) {
	commit, err := b.lab.Repo.Commit(ctx, b.head, tree, message)
	if err == nil {
		err = announce(commit)
	}
	if err == nil {
		err = b.lab.Repo.SetRef(ctx, b.ref(), b.head, commit)
	}
	if err != nil {
		return "", err
	}
	b.head = commit
	return commit, nil
}

// Save implements [World]. A name that a resumed run finds taken gets a number, unless it has this tree already.
func (b *Branch) Save(ctx context.Context, tree world.Tree, name, message string) (string, error) {
	repo := b.lab.Repo
	commit, err := repo.Commit(ctx, b.head, tree, message)
	if err != nil {
		return "", err
	}
	for ref, n := b.saved+name, 2; ; ref, n = fmt.Sprint(b.saved, name, ".", n), n+1 {
		if err := repo.SetRef(ctx, ref, "", commit); err == nil || !repo.HasRefs(ctx, ref) {
			return ref, err
		}
		if _, has, err := repo.Changes(ctx, ref); err == nil && has == tree {
			return ref, nil
		}
	}
}

// Restore implements [World].
func (b *Branch) Restore(ctx context.Context, ref string, onto world.Tree) (world.Tree, error) {
	if !b.lab.Repo.HasRefs(ctx, ref) {
		return "", fmt.Errorf("%w, or it was deleted", world.ErrConflict)
	}
	return b.lab.Repo.Pick(ctx, ref, onto)
}

// Tree implements [World].
func (b *Branch) Tree(ctx context.Context) (world.Tree, error) { return b.lab.Repo.TreeOf(ctx, b.head) }

// Tidy implements [World]. Every few cycles it prunes what has not been written since the time before.
func (b *Branch) Tidy(ctx context.Context, keep ...world.Tree) error {
	const every = 10
	if b.cycles++; b.cycles%every != 0 {
		return nil
	}
	before := b.tidied
	b.tidied = time.Now()
	return b.lab.Repo.Prune(ctx, before, append(keep, b.Keep...)...)
}
