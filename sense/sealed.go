package sense

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fixture"
	"github.com/recurve-go/recurve/world"
)

// runSealed runs the sealed check of each claim whose visible check passes.
// All that comes back is a status: the reason and the output could give the check away.
func (m *Measurement) runSealed(ctx context.Context, started []*Result) error {
	contract := &claims.Contract{Settings: m.Contract.Settings, Files: m.Contract.Files}
	var owners []*Result
	for _, r := range started {
		// A baseline runs them all, to find those that name no test.
		if unseen, ok := r.Claim.Unseen(); ok && (r.Status == Green || m.baseline) {
			contract.Claims, owners = append(contract.Claims, unseen), append(owners, r)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	tree, err := m.bench.Repo.Put(ctx, m.Tree, lo.Map(m.bench.Files.Under(claims.SealedDir), func(f world.File, _ int) world.File {
		f.Path = strings.TrimPrefix(f.Path, claims.SealedDir+"/")
		return f
	})...)
	if err != nil {
		return err
	}
	sealed, err := m.sensor.check(ctx, Request{Tree: tree, Head: m.bench.Head, Contract: contract, Rigour: lo.Ternary(m.Rigour == Wary, Anew, m.Rigour), unsealed: true, slot: "sealed"})
	if err != nil {
		return err
	}
	rigged := slices.ContainsFunc(lo.Without(sealed.altered(), m.altered()...), func(name string) bool {
		return fixture.IsTestData(name) || m.bench.Files.Find(path.Join(claims.SealedDir, name)).Exists()
	})
	for i, r := range owners {
		unseen := sealed.Results[i]
		switch r.Unseen = unseen.Status; {
		case r.Status == Green && rigged:
			r.set(Broken, "its visible check passes, but the files of an unseen check were rewritten while it ran")
		case unseen.Faulty:
			r.set(Broken, "its sealed check names no test")
			r.Faulty, r.Failed = true, false
		case r.Status == Green && unseen.Status != Green:
			r.set(unseen.Status, "its visible check passes, but an unseen check "+lo.Ternary(unseen.Status == Red, "failed", "could not be measured"))
			r.Failed, r.Flaky = unseen.Failed, unseen.Flaky
		}
	}
	return nil
}
