package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/world"
)

// Load is [claims.Load], and also refuses a contract with a test that none of [Runners] can run.
func Load(files claims.Files) (*claims.Contract, error) {
	contract, err := claims.Load(files)
	if err == nil {
		err = Runners().Check(Claims(contract))
	}
	return lo.Ternary(err == nil, contract, nil), err
}

// LoadContract reads the contract that a tree holds.
func LoadContract(ctx context.Context, repo *world.Repo, tree world.Tree) (*claims.Contract, error) {
	files, err := ContractFiles(ctx, repo, tree)
	if err != nil {
		return nil, err
	}
	return Load(files)
}

// ContractFiles reads a tree's .recurve folder, and those that its suites name.
func ContractFiles(ctx context.Context, repo *world.Repo, tree world.Tree) (claims.Files, error) {
	all, err := repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	files, err := ReadContract(ctx, repo, all.Under(claims.Dir))
	if err != nil {
		return nil, err
	}
	beyond, err := ReadContract(ctx, repo, lo.FlatMap(claims.Folders(files), func(dir string, _ int) []world.File { return all.Under(dir) }))
	return lo.Assign(files, beyond), err
}

// ReadContract reads files that are to be part of a contract.
func ReadContract(ctx context.Context, repo *world.Repo, files world.Files) (claims.Files, error) {
	if link, ok := lo.Find(files, world.File.IsLink); ok {
		return nil, &claims.Error{File: link.Path, Problem: "a link in the contract leads to bytes that nobody approved", Fix: "replace it with the file itself"}
	}
	return repo.Read(ctx, files...)
}
