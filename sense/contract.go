package sense

import (
	"context"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fromgit"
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
	files, err := fromgit.Contract(ctx, repo, tree)
	if err != nil {
		return nil, err
	}
	return Load(files)
}
