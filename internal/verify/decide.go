package verify

import (
	"context"
	"path/filepath"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
)

// HistoryFile is where a bare `decide` keeps its history. Each contract has its own.
func HistoryFile(p *project.Project, contract *claims.Contract) string {
	return filepath.Join(p.Repo.GitDir, "recurve", "decide-"+contract.Files.Digest()[:12]+".jsonl")
}

// Progress measures the work tree for a user's own loop. A zero vector must also
// pass [Work]; a crossing of the boundary counts as one broken claim.
func Progress(ctx context.Context, p *project.Project, contract *claims.Contract) (controller.Vector, Verification, error) {
	if err := project.Admit(contract); err != nil {
		return controller.Vector{}, Verification{}, err
	}
	// Each contract has its own history, so an agent that kept editing it would never be stopped.
	if _, err := p.Approved(contract); err != nil {
		return controller.Vector{}, Verification{}, err
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err != nil {
		return controller.Vector{}, Verification{}, err
	}
	if !m.Vector.Zero() {
		return m.Vector, Verification{}, nil
	}
	v, err := Work(ctx, p, Options{})
	if v.Vector == nil {
		return controller.Vector{Broken: 1}, v, err
	}
	return *v.Vector, v, err
}
