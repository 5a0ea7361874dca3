package importer

import (
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/ids"
)

// fit makes the claims valid beside a contract's own, and notes each change that this takes.
func (c *converter) fit(contract *claims.Contract) error {
	taken, renamed := ids.Set{}, map[string]string{}
	for _, claim := range contract.Claims {
		taken.Take(claim.ID)
	}
	// A claim is tried with the settings, and with the files that a probe can be among.
	files := lo.OmitBy(contract.Files, func(name string, _ []byte) bool {
		return slices.ContainsFunc(contract.Claims, func(claim claims.Claim) bool { return claim.File == name })
	})
	for _, dir := range lo.Compact(lo.UniqMap(c.Claims, func(claim claims.Claim, _ int) string { return claim.Dir })) {
		beyond, err := c.tree.Read(dir)
		if files = lo.Assign(files, beyond); err != nil {
			return err
		}
	}
	c.Claims = lo.FilterMap(c.Claims, func(claim claims.Claim, _ int) (claims.Claim, bool) {
		old, alone := claim.ID, claim
		alone.ID, alone.Needs = "x", nil
		_, err := claims.Load(lo.Assign(files, claims.Files{claim.File: claims.EncodeSuite("", []claims.Claim{alone})}))
		if fault, ok := errors.AsType[*claims.Error](err); ok && fault.File == claim.File {
			c.leave(old, "it is left out, as %s", strings.Replace(fault.Problem, `claim "x"`, "it", 1))
			return claim, false
		}
		if claim.ID = taken.Take(old); claim.ID != old {
			c.leave(old, "its id is taken or not valid, and is now %s", claim.ID)
		}
		renamed[old] = lo.ValueOr(renamed, old, claim.ID)
		return claim, true
	})
	c.link(renamed)
	return nil
}

// link keeps the needs that a contract can have.
func (c *converter) link(renamed map[string]string) {
	byID, wanted := map[string]*claims.Claim{}, map[string][]string{}
	for i := range c.Claims {
		claim := &c.Claims[i]
		byID[claim.ID], wanted[claim.ID], claim.Needs = claim, lo.Uniq(claim.Needs), nil
	}
	for _, claim := range c.Claims {
		for _, id := range wanted[claim.ID] {
			switch need := byID[renamed[id]]; {
			case need == nil:
				c.leave(claim.ID, "it no longer depends on %s, which is no claim", id)
			case need.Optional && !claim.Optional:
				c.leave(claim.ID, "it no longer depends on %s, which is optional", id)
			case claim.Probe != "" && claim.Kind == claims.Guard && need.Kind != claims.Guard:
				c.leave(claim.ID, "it is closed, so it guards without waiting for the open %s", id)
			case reaches(need, claim.ID, byID, map[string]bool{}):
				c.leave(claim.ID, "it no longer depends on %s, which depends on it", id)
			default:
				byID[claim.ID].Needs = append(byID[claim.ID].Needs, need.ID)
			}
		}
	}
}

func reaches(from *claims.Claim, id string, byID map[string]*claims.Claim, seen map[string]bool) bool {
	seen[from.ID] = true
	return from.ID == id || slices.ContainsFunc(from.Needs, func(need string) bool { return !seen[need] && reaches(byID[need], id, byID, seen) })
}
