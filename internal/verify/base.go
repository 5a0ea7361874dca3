package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// startOf finds the commit at which the work started, and whether a switch has led there.
func startOf(ctx context.Context, p *project.Project, o Options) (start world.Commit, switched bool, err error) {
	if o.Base == "" {
		return pin.BaseOf(ctx, p.Repo, o.pin)
	}
	other, err := p.Repo.Resolve(ctx, o.Base)
	if err != nil {
		err = project.Usagef("%w", err)
	} else {
		start, err = clone.MergeBase(ctx, p.Repo, other)
	}
	if err != nil && ctx.Err() == nil && clone.Shallow(p.Repo) {
		err = fmt.Errorf("this is a shallow clone, which lacks the commit at which HEAD left %s; run `git fetch --unshallow` and fetch that branch, "+
			"or in GitHub Actions give actions/checkout `fetch-depth: 0`", o.Base)
	}
	return start, false, err
}

// verifyAgainst finds the contract, and the base that has it. A start that the user has named must have one.
func verifyAgainst(ctx context.Context, p *project.Project, start world.Commit, named bool) (world.Commit, *claims.Contract, error) {
	if named {
		contract, err := p.ContractAt(ctx, start)
		if errors.Is(err, claims.ErrNoContract) {
			err = project.Usagef("the base %s has no contract; name a commit that has one", start.Short())
		}
		return start, contract, err
	}
	contract, err := p.Contract(ctx)
	if err != nil {
		return "", nil, err
	}
	approved, err := p.Approved(contract)
	if err != nil {
		return "", nil, err
	}
	d, err := pin.ReadDesk(p.Repo)
	if err != nil {
		return "", nil, err
	}
	committed, err := p.ContractAt(ctx, start)
	same := err == nil && committed.Files.Digest() == contract.Files.Digest()
	// Another work tree's approval may be older than the base's contract.
	if err == nil && !same && (!approved || d.Digest != contract.Files.Digest()) {
		if change, weaker := lo.Find(claims.Diff(committed, contract), func(c claims.Change) bool { return c.Weakens }); weaker {
			return "", nil, fmt.Errorf("the contract is weaker than %s's (%s); review it with `recurve approve`", lo.Ternary(start == p.Repo.Head, "HEAD", "the base"), change.What)
		}
	}
	if !approved {
		return lo.Ternary(same, start, ""), lo.Ternary(same, committed, contract), ctx.Err()
	}
	base, err := withApproved(ctx, p, d, start, contract)
	if err != nil || same && base == start {
		return base, committed, err
	}
	return verifyAgainst(ctx, p, base, true)
}

// headServes reports whether HEAD could take the place of a pinned base. It cannot
// if it holds an edit to a check that only the work tree has undone.
func headServes(ctx context.Context, p *project.Project, v Verification) bool {
	if v.Base == "" || v.Base == p.Repo.Head {
		return true
	}
	base, contract, err := verifyAgainst(ctx, p, p.Repo.Head, false)
	if err != nil {
		return false
	}
	base = lo.CoalesceOrEmpty(base, p.Repo.Head)
	tree, err := p.Repo.TreeOf(ctx, base)
	if err != nil || tree == p.Tree {
		return err == nil
	}
	crossings, err := p.Crossings(ctx, sense.Request{Tree: tree, Head: base, Contract: contract}, p.Tree, nil)
	return err == nil && lo.EveryBy(crossings, func(c world.Crossing) bool { return claims.IsRecorded(c.Path) })
}

// withApproved adds to a commit what it lacks of an approved contract, and of the checks that were approved with it in this work tree.
func withApproved(ctx context.Context, p *project.Project, d pin.Desk, start world.Commit, contract *claims.Contract) (world.Commit, error) {
	files, err := p.Repo.List(ctx, p.Tree)
	if err != nil {
		return "", err
	}
	old, err := p.Repo.List(ctx, world.Tree(start))
	if err != nil {
		return "", err
	}
	former := lo.Map(old.Under(claims.Dir), func(f world.File, _ int) string { return f.Path })
	edited := func(name string) bool { return old.Find(name).ID != files.Find(name).ID }
	lacking := pin.FilesAt(files, lo.Filter(lo.Union(former, lo.Keys(contract.Files)), func(name string, _ int) bool { return edited(name) && !claims.IsRecorded(name) }))
	if d.Digest == contract.Files.Digest() && d.Approved.Commit == start {
		// Under the commit's own contract, an edit that was approved and then dropped is no longer asked for.
		lacking = append(lacking, lo.Filter(d.Approved.Files, func(f world.File, _ int) bool { return len(lacking) > 0 || edited(f.Path) })...)
	}
	return pin.Add(ctx, p.Repo, start, lo.UniqBy(lacking, func(f world.File) string { return f.Path }))
}

// release gives back the item of a lane or, for no lane, every item. The pin goes with the last one, unless another
// branch holds work. A branch that was only switched to, and not changed, says nothing of the item.
func release(ctx context.Context, p *project.Project, pinned pin.Pin, lane string, changed bool) error {
	trail, err := pinned.Follow(ctx, p.Repo)
	if err != nil || trail.Away() && !changed {
		return err
	}
	elsewhere, err := trail.Elsewhere(ctx)
	if err != nil {
		return err
	}
	here, err := pin.Here(ctx, p.Repo)
	if err != nil {
		return err
	}
	return pin.ChangeDesk(p.Repo, func(d *pin.Desk) {
		if delete(d.Items, lane); lane == "" || len(d.Items) == 0 {
			d.Pin, d.Items = lo.Ternary(elsewhere, new(pinned.With(pin.Mark{Place: here, Done: true})), nil), nil
		}
	})
}
