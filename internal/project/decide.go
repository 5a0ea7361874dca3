package project

import (
	"context"
	"path/filepath"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/sense"
)

// HistoryFile is where a bare `decide` keeps its history. Each contract has its own.
func (p *Project) HistoryFile(contract *claims.Contract) string {
	return filepath.Join(p.Repo.GitDir, "recurve", "decide-"+contract.Files.Digest()[:12]+".jsonl")
}

// Progress measures the work tree for a user's own loop. A zero vector must also
// pass [Project.Verify]; a crossing of the boundary counts as one broken claim.
func (p *Project) Progress(ctx context.Context, contract *claims.Contract) (controller.Vector, Verification, error) {
	if err := Admit(contract); err != nil {
		return controller.Vector{}, Verification{}, err
	}
	// Each contract has its own history, so an agent that kept editing it would never be stopped.
	if _, err := p.approved(contract); err != nil {
		return controller.Vector{}, Verification{}, err
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err != nil {
		return controller.Vector{}, Verification{}, err
	}
	if !m.Vector.Zero() {
		return m.Vector, Verification{}, nil
	}
	v, err := p.Verify(ctx, VerifyOptions{})
	if v.Vector == nil {
		return controller.Vector{Broken: 1}, v, err
	}
	return *v.Vector, v, err
}
