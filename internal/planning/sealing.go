package planning

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Seal has checks that no builder will see added to a sound draft. The author writes them
// where they would run, so that it can try them, and recurve moves them out of sight.
func (p *drafter) Seal(ctx context.Context, visible Draft) (Draft, error) {
	files, err := p.Lab.Repo.List(ctx, visible.Tree)
	if err != nil {
		return Draft{}, err
	}
	suiteFile := claims.SuiteFile(p.Suite)
	closed := func(name string) string {
		switch {
		case name == suiteFile:
			return ""
		case claims.InContract(name) || files.Find(name).Exists():
			return "sealed checks go in new files, outside " + claims.Dir
		}
		return lo.Ternary(files.Find(path.Join(claims.SealedDir, name)).Exists(), "an earlier sealed file has that name; pick another", "")
	}
	return p.revise(ctx, Sealing, visible.Tree, visible.Baseline, closed, func(ctx context.Context, tree world.Tree, changes []world.Change) (Draft, error) {
		tree, err := p.Lab.Repo.Put(ctx, tree, lo.FlatMap(changes, func(c world.Change, _ int) []world.File {
			hidden := c.New
			hidden.Path = path.Join(claims.SealedDir, c.Path)
			return lo.Ternary(c.Path == suiteFile, nil, []world.File{c.Old, hidden})
		})...)
		if err != nil {
			return Draft{}, err
		}
		d, err := p.baseline(ctx, tree)
		if d.Baseline != nil {
			d.Faults = sealFaults(visible.Baseline, d.Baseline)
		}
		return d, err
	})
}

// sealFaults quotes no output, which could show what an earlier sealed file holds.
func sealFaults(visible, sealed *sense.Measurement) (faults []string) {
	if !bytes.Equal(withoutSeals(visible.Contract), withoutSeals(sealed.Contract)) {
		return []string{"the claims differ in more than their `sealed` keys; put back all else"}
	}
	before, added := visible.ByID(), 0
	for _, r := range sealed.Results {
		was := before[r.ID]
		if was == nil || was.Claim.Sealed == r.Claim.Sealed {
			if was != nil && (was.Status != r.Status || was.Unseen != r.Unseen) {
				faults = append(faults, fmt.Sprintf("the new files change how %s is measured; give their tests and helpers other names", r.ID))
			}
			continue
		}
		switch added++; {
		case was.Claim.Sealed != claims.Sealed{}:
			faults = append(faults, r.ID+" had a sealed check already; put it back")
		case r.Unseen == sense.Broken:
			faults = append(faults, fmt.Sprintf("the sealed check of %s cannot be measured: it is not found, is skipped, crashes or hangs", r.ID))
		case r.Unseen == sense.Green && r.Claim.Kind == claims.Goal:
			faults = append(faults, fmt.Sprintf("the sealed check of %s passes before any work, so it shows nothing", r.ID))
		case r.Unseen != sense.Green && was.Status == sense.Green && r.Claim.Kind == claims.Guard:
			faults = append(faults, fmt.Sprintf("%s is a guard, so its sealed check must pass today", r.ID))
		}
	}
	if added == 0 {
		faults = append(faults, "no claim has a new `sealed` check")
	}
	return faults
}

func withoutSeals(contract *claims.Contract) []byte {
	return claims.EncodeSuite("", lo.Map(contract.Claims, func(c claims.Claim, _ int) claims.Claim {
		c.Sealed = claims.Sealed{}
		return c
	}))
}

// seal falls back on the visible draft, which is worth the owner's review without sealed checks.
func seal(ctx context.Context, d *drafter, visible Draft) (_ Draft, whyNot string, _ error) {
	sealed, err := d.Seal(ctx, visible)
	if failure, ok := errors.AsType[*actor.Failure](err); ok && ctx.Err() == nil {
		return visible, failure.Error(), nil
	} else if err != nil || !sealed.Sound() {
		return visible, cmp.Or(sealed.Blocked, strings.Join(sealed.Faults, "; ")), err
	}
	return sealed, "", nil
}
