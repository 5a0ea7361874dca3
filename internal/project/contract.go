package project

import (
	"context"
	"errors"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/world"
)

// Admit refuses a contract that could be met with nothing measured, or with an assertion of a goal unchecked.
func Admit(contract *claims.Contract) error {
	return errors.Join(measurable(contract), goals.RequireTraced(contract))
}

// Contract reads the contract of the work tree.
func (p *Project) Contract(ctx context.Context) (*claims.Contract, error) {
	contract, err := p.contractOf(ctx, p.Tree)
	if errors.Is(err, claims.ErrNoContract) && p.Exists(claims.SettingsFile) {
		err = Ignored(claims.SettingsFile)
	}
	return contract, err
}

// Ignored is the error for a file of the contract that git ignores.
func Ignored(name string) error {
	return &claims.Error{File: name, Problem: "git ignores this file", Fix: "remove the rule that `git check-ignore -v " + name + "` names"}
}

// measurable refuses a contract under which there would be nothing to measure.
func measurable(contract *claims.Contract) error {
	if err := goals.RequireClaim(contract); err != nil {
		return Usagef("%w", err)
	}
	return nil
}

func (p *Project) contractOf(ctx context.Context, tree world.Tree) (*claims.Contract, error) {
	files, err := fromgit.Contract(ctx, p.Repo, tree)
	if err != nil {
		return nil, err
	}
	return p.Parsed.Load(files)
}

// ContractAt reads the contract of a commit.
func (p *Project) ContractAt(ctx context.Context, commit world.Commit) (*claims.Contract, error) {
	tree, err := p.Repo.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return p.contractOf(ctx, tree)
}
