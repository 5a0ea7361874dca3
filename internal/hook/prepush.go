package hook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Push is one ref that is being pushed, and what was found in it.
type Push struct {
	Ref    string       `json:"ref"` // on the remote
	Commit world.Commit `json:"commit"`
	Inspection
}

// PrePush judges the commits that git lists on a pre-push hook's stdin, whatever is checked out.
func PrePush(ctx context.Context, o project.Options, refs string) ([]Push, error) {
	pushes := []Push{}
	repo, err := hooked(ctx, o)
	if repo == nil || err != nil {
		return pushes, err
	}
	for line := range strings.Lines(strings.TrimSpace(refs)) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			return nil, project.Usagef("stdin has the line %q, which is not what git gives a pre-push hook", strings.TrimSpace(line))
		}
		fields = fields[len(fields)-3:] // what the user typed for the local side may hold spaces
		tip, err := repo.Resolve(ctx, fields[0])
		if _, failed := errors.AsType[*world.GitError](err); failed || ctx.Err() != nil {
			return nil, err
		} else if err != nil { // a deletion, or a tag of something else
			continue
		}
		push := Push{Ref: fields[1], Commit: tip}
		if push.Inspection, err = (inspector{o, repo}).push(ctx, tip, world.Commit(fields[2])); err != nil {
			return nil, fmt.Errorf("%s: %w", push.Ref, err)
		}
		pushes = append(pushes, push)
	}
	return pushes, nil
}

func (in inspector) push(ctx context.Context, tip, replaced world.Commit) (found Inspection, err error) {
	found.add(Inspection{})
	outgoing, err := clone.Outgoing(ctx, in.repo, tip, replaced, claims.SettingsFile)
	if err != nil {
		return found, err
	}
	var published []world.Commit
	for _, commit := range slices.Sorted(maps.Keys(outgoing)) {
		// A secret is published with its commit, even if a later one removes it.
		one, err := in.inspect(ctx, world.Tree(commit), outgoing[commit])
		if err != nil {
			return found, err
		}
		for _, fix := range lo.Filter(one.Refusals, isSecret) {
			fix.What += ", in commit " + commit.Short()
			found.Refusals = append(found.Refusals, fix)
		}
		published = lo.Union(published, lo.Without(outgoing[commit], lo.Keys(outgoing)...))
	}
	if len(outgoing) > 0 {
		whole, err := in.inspect(ctx, world.Tree(tip), published)
		if err != nil {
			return found, err
		}
		found.add(Inspection{lo.Reject(whole.Refusals, isSecret), whole.Notes})
	}
	// The checks of a contract that nobody has approved are not run.
	contract, err := in.repo.ListUnder(ctx, world.Tree(tip), claims.SettingsFile)
	if err != nil || len(contract) == 0 || len(found.Refusals) > 0 {
		return found, err
	}
	found.Refusals, err = with(ctx, in.Options, func(p *project.Project) ([]verify.Fix, error) { return gate(ctx, p, tip) })
	return found, err
}

func isSecret(f verify.Fix, _ int) bool { return f.Rule == fidelity.Secret }

// gate lists what `matrix --gate` would fail on in a commit. Open goals may be pushed.
func gate(ctx context.Context, p *project.Project, tip world.Commit) ([]verify.Fix, error) {
	tree, err := p.Repo.TreeOf(ctx, tip)
	if err != nil {
		return nil, err
	}
	if crossings, err := crossingsOfHeldWork(ctx, p, tip, tree); err != nil || len(crossings) > 0 {
		return lo.Map(crossings, verify.CrossingFix), err
	}
	contract, err := sense.LoadContract(ctx, p.Repo, tree)
	if err != nil {
		return nil, err
	}
	p.Sensor.Owner.WorkTree = "" // or a `pushed` claim would refuse the push that meets it
	m, err := p.Sensor.Sense(ctx, sense.Request{Tree: tree, Head: tip, Contract: contract})
	if err != nil {
		return nil, err
	}
	files, err := p.Repo.List(ctx, tree)
	return lo.Map(project.Blocking(m), func(r *sense.Result, _ int) verify.Fix { return verify.ClaimFix(r, files) }), err
}

// crossingsOfHeldWork applies the boundary where commits are known to be an agent's: since it took an item.
func crossingsOfHeldWork(ctx context.Context, p *project.Project, tip world.Commit, tree world.Tree) ([]world.Crossing, error) {
	d, err := pin.ReadDesk(p.Repo)
	if err != nil || d.Pin == nil {
		return nil, err
	}
	trail, err := d.Pin.Follow(ctx, p.Repo)
	if err != nil {
		return nil, err
	}
	if base, err := trail.Base(ctx); err != nil || clone.Descends(ctx, p.Repo, base, tip) { // it was accepted since
		return nil, err
	}
	req := sense.Request{}
	if req.Head, err = trail.BaseOf(ctx, tip); err != nil || clone.Descends(ctx, p.Repo, req.Head, tip) {
		return nil, err
	}
	if req.Tree, err = p.Repo.TreeOf(ctx, req.Head); err != nil {
		return nil, err
	}
	if req.Contract, err = sense.LoadContract(ctx, p.Repo, tree); err != nil {
		return nil, err
	}
	exemptions, err := p.Exemptions()
	if err != nil {
		return nil, err
	}
	all, err := p.Crossings(ctx, req, tree, exemptions)
	return lo.Reject(all, func(c world.Crossing, _ int) bool { return claims.InContract(c.Path) }), err
}
