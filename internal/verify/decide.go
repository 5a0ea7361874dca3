package verify

import (
	"context"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/history"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Deciding is how a loop of the user's own keeps its history. The limits are the contract's, but for those that are its own.
type Deciding struct {
	history.Keeper
	OwnPatience, OwnPivots bool
	Alternatives           int
}

// Decide measures the work tree, and gives the controller's verdict. With no file named, each contract has its own history.
func Decide(ctx context.Context, p *project.Project, d Deciding) (decision controller.Decision, _ []world.Crossing, _ error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return decision, nil, err
	}
	limits, named := contract.Settings.Limits, d.File != ""
	d.Limits.Patience, d.Limits.Pivots = lo.Ternary(d.OwnPatience, d.Limits.Patience, limits.Patience), lo.Ternary(d.OwnPivots, d.Limits.Pivots, limits.Pivots)
	if !named {
		d.File = filepath.Join(p.Repo.GitDir, "recurve", "decide-"+contract.Files.Digest()[:12]+".jsonl")
	}
	if d.Reset {
		decision, err = d.Decide()
		return decision, nil, err
	}
	vector, v, err := progress(ctx, p, contract)
	if err != nil {
		return decision, nil, err
	}
	vector.Alternatives = d.Alternatives
	if decision, err = d.Decide(vector); err == nil && vector.Zero() && !named {
		err = history.Reset(d.File) // nothing could ever beat this vector
	}
	return decision, v.Crossings, err
}

// progress measures the work tree for a user's own loop. A zero vector must also
// pass [Work]; a crossing of the boundary counts as one broken claim.
func progress(ctx context.Context, p *project.Project, contract *claims.Contract) (controller.Vector, Verification, error) {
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
