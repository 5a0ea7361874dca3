package hook

import (
	"context"
	"errors"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/world"
)

// An Inspection is what a git hook has found.
type Inspection struct {
	Refusals []verify.Fix `json:"refusals"`
	// Notes are what an agent may not do and the owner may. Git does not say which of them is committing.
	Notes []verify.Fix `json:"notes"`
}

func (i *Inspection) add(more Inspection) {
	i.Refusals, i.Notes = lo.Union(i.Refusals, more.Refusals), lo.Union(i.Notes, more.Notes)
}

// PreCommit inspects what is staged. index is GIT_INDEX_FILE, if git has set that.
func PreCommit(ctx context.Context, o project.Options, index string) (found Inspection, err error) {
	found.add(Inspection{})
	repo, err := hooked(ctx, o)
	if repo == nil || err != nil {
		return found, err
	}
	tree, parents, err := repo.Staged(ctx, index)
	if err != nil {
		return found, err
	}
	more, err := inspector{o, repo}.inspect(ctx, tree, parents)
	found.add(more)
	return found, err
}

// An inspector reads commits. It opens no sensor unless it has found something.
type inspector struct {
	project.Options
	repo *world.Repo
}

// inspect holds what a tree has, and none of its parents has, to the approval and the scan.
func (in inspector) inspect(ctx context.Context, tree world.Tree, parents []world.Commit) (found Inspection, err error) {
	changes, err := in.novelties(ctx, tree, parents)
	if err != nil || len(changes) == 0 {
		return found, err
	}
	files, folders, err := in.contract(ctx, tree)
	amended, isAmended := lo.Find(changes, func(c world.Change) bool {
		return !claims.IsRecorded(c.Path) && lo.SomeBy(folders, func(dir string) bool { return strings.HasPrefix(c.Path, dir+"/") })
	})
	if err != nil || !isAmended && len(files) == 0 {
		return found, err
	}
	approvals := approval.Open(in.Home.Config, in.repo)
	if isAmended && len(files) == 0 {
		found.Refusals = []verify.Fix{{File: claims.Dir, Rule: "contract", What: "this removes the contract; to stop using recurve, the owner first runs `recurve hook uninstall`"}}
	} else if isAmended && !approvals.WasApproved(files.Digest()) {
		found.Refusals = []verify.Fix{{File: amended.Path, Rule: "contract", What: "this change to the contract is not approved; the owner reviews and commits it with `recurve approve`"}}
	}
	contract, err := claims.Load(lo.PickByKeys(files, []string{claims.SettingsFile}))
	if err != nil {
		return found, lo.Ternary(len(found.Refusals) > 0 || errors.Is(err, claims.ErrNoContract), nil, err)
	}
	exemptions, err := approvals.Exemptions()
	if err != nil {
		return found, err
	}
	scanned, err := in.scan(ctx, commitScan{tree, contract, files, exemptions}, changes)
	found.add(scanned)
	return found, err
}

// contract is [fromgit.Contract] without a listing of the whole tree. It also names the contract's folders.
func (in inspector) contract(ctx context.Context, tree world.Tree) (files claims.Files, folders []string, err error) {
	folders = []string{claims.Dir}
	for i := 0; i < len(folders); i++ {
		listed, err := in.repo.ListUnder(ctx, tree, folders[i])
		if err != nil {
			return nil, nil, err
		}
		more, err := fromgit.Files(ctx, in.repo, listed)
		if err != nil {
			return nil, nil, err
		}
		files, folders = lo.Assign(files, more), append(folders, claims.Folders(more)...)
	}
	return files, folders, nil
}

// novelties lists the changes from the first parent, less the files that another parent has brought.
func (in inspector) novelties(ctx context.Context, tree world.Tree, parents []world.Commit) (changes []world.Change, err error) {
	if len(parents) == 0 {
		files, err := in.repo.List(ctx, tree)
		return lo.Map(files, func(f world.File, _ int) world.Change { return world.Change{Path: f.Path, New: f} }), err
	}
	for i, parent := range parents {
		others, err := in.repo.Diff(ctx, world.Tree(parent), tree)
		if err != nil {
			return nil, err
		}
		differs := lo.KeyBy(others, func(c world.Change) string { return c.Path })
		changes = lo.Filter(lo.Ternary(i == 0, others, changes), func(c world.Change, _ int) bool { return lo.HasKey(differs, c.Path) })
	}
	return changes, nil
}
