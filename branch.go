package recurve

import (
	"context"
	"fmt"
	"strings"

	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/sense/lab"
	"github.com/recurve-go/recurve/world"
	"github.com/recurve-go/recurve/world/job"
)

// A Branch is the [World] of a run in a git repository.
type Branch struct {
	name  string
	head  world.Commit
	saved string // the prefix of its refs
	lab   *lab.Lab
}

// NewBranch creates the run's branch at the repository's HEAD, and takes a checkout for agents.
func NewBranch(ctx context.Context, config lab.Config, name string) (*Branch, error) {
	if err := config.Repo.SetRef(ctx, "refs/heads/"+name, "", config.Repo.Head); err != nil {
		return nil, err
	}
	l, err := lab.New(config, "agent")
	if err != nil {
		return nil, err
	}
	// An earlier run may have had a branch of the same name.
	folder := "refs/recurve/" + strings.ReplaceAll(strings.TrimPrefix(name, "recurve/"), "/", "-")
	saved := folder
	for n := 2; config.Repo.HasRefs(ctx, saved); n++ {
		saved = fmt.Sprint(folder, ".", n)
	}
	return &Branch{name, config.Repo.Head, saved + "/", l}, nil
}

// Close frees the checkout.
func (b *Branch) Close() error { return b.lab.Close() }

// Work implements [World].
func (b *Branch) Work(ctx context.Context, green *sense.Measurement, from world.Tree, use func(job.Runner)) (lab.Product, error) {
	bench, err := b.lab.Bench(ctx, from, b.head, green.Contract.Settings, green.Tools())
	if err != nil {
		return lab.Product{}, err
	}
	return bench.Work(ctx, use)
}

// Checkpoint implements [World].
func (b *Branch) Checkpoint(ctx context.Context, tree world.Tree, message string) (world.Commit, error) {
	commit, err := b.lab.Repo.Commit(ctx, b.head, tree, message)
	if err == nil {
		err = b.lab.Repo.SetRef(ctx, "refs/heads/"+b.name, b.head, commit)
	}
	if err != nil {
		return "", err
	}
	b.head = commit
	return commit, nil
}

// Save implements [World].
func (b *Branch) Save(ctx context.Context, tree world.Tree, name, message string) (string, error) {
	commit, err := b.lab.Repo.Commit(ctx, b.head, tree, message)
	if err != nil {
		return "", err
	}
	return b.saved + name, b.lab.Repo.SetRef(ctx, b.saved+name, "", commit)
}
