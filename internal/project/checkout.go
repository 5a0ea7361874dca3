package project

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/sense"
)

// A Checkout is what is known of the work tree without running a check.
type Checkout struct {
	Problem     string          `json:"problem,omitempty"` // why it has no claims
	Sandbox     string          `json:"sandbox"`           // in which a measurement would run
	Claims      []CheckoutClaim `json:"claims"`
	Drafts      []Suggestion    `json:"drafts"`
	Frontier    *Frontier       `json:"frontier"` // nil until it has been ranked
	Conjectures []Lead          `json:"conjectures"`
	Next        []report.Step   `json:"next"`
}

// A CheckoutClaim is a status with what the contract says of its claim.
type CheckoutClaim struct {
	report.Standing
	Kind       claims.Kind `json:"kind,omitempty"`
	Says       string      `json:"says,omitempty"`
	Check      string      `json:"check,omitempty"`
	Sealed     bool        `json:"sealed,omitempty"`
	Optional   bool        `json:"optional,omitempty"`
	Unapproved bool        `json:"unapproved,omitempty"` // no approved contract has this claim with this check
}

// A Lead is a conjecture with what the last exploration found. If that did not reach it, it has no standing.
type Lead struct {
	explore.Conjecture
	Explored time.Time `json:"explored,omitzero"`
	Stale    bool      `json:"stale,omitempty"` // the work tree has changed since
}

// Checkout describes the work tree. A missing or invalid contract is its Problem, and no error.
func (p *Project) Checkout(ctx context.Context) (Checkout, error) {
	c := Checkout{Sandbox: p.Sandbox(), Claims: []CheckoutClaim{}, Drafts: []Suggestion{}, Conjectures: []Lead{}, Next: []report.Step{}}
	if last, ok := recall[topPoints](p, lastFrontier); ok {
		c.Frontier = &Frontier{last.Found.Size, p.withSource(ctx, last.Tree, last.Found.Points), last.Time, last.Tree != p.tree}
	}
	work, err := p.workTree(ctx)
	if _, invalid := errors.AsType[*claims.Error](err); invalid || errors.Is(err, claims.ErrNoContract) {
		c.Problem = err.Error()
		return c, nil
	} else if err != nil {
		return c, err
	}
	log, err := p.recorder.Log.Read()
	if err != nil {
		return c, err
	}
	status, err := report.NewStatus(log, nil, report.Repository{}, work)
	declared, isNew := lo.KeyBy(sense.Claims(work.Contract), func(c claims.Claim) string { return c.ID }), p.unapproved(work)
	c.Next, c.Drafts, c.Conjectures = status.Next, p.Suggestions(work.Contract), p.leads(work.Contract)
	c.Claims = lo.Map(status.Claims, func(s report.Standing, _ int) CheckoutClaim {
		pattern, _, _ := strings.Cut(s.ID, "/") // one test of a pattern is named after it
		claim, ok := declared[lo.Ternary(lo.HasKey(declared, s.ID), s.ID, pattern)]
		if !ok {
			return CheckoutClaim{Standing: s}
		}
		return CheckoutClaim{s, claim.Kind, claim.Says, claim.Check(), claim.Sealed != claims.Sealed{}, claim.Optional, isNew(claim)}
	})
	return c, err
}

func (p *Project) unapproved(work report.WorkTree) func(claims.Claim) bool {
	if !work.Unapproved {
		return func(claims.Claim) bool { return false }
	}
	var checks map[string]string
	if approved, _ := p.approvals.Find(work.Contract.Files.Digest()); approved != nil {
		old, _ := p.parsed.load(approved.Files) // if it cannot be read, nothing counts as approved
		checks = lo.SliceToMap(lo.FromPtr(old).Claims, func(c claims.Claim) (string, string) { return c.ID, c.Check() })
	}
	own := lo.Keyify(lo.Map(work.Contract.Claims, func(c claims.Claim, _ int) string { return c.ID })) // a captured test needs no approval
	return func(c claims.Claim) bool { return lo.HasKey(own, c.ID) && checks[c.ID] != c.Check() }
}

// leads lists a contract's conjectures, ranked as they last were, and then those that are new.
func (p *Project) leads(contract *claims.Contract) []Lead {
	declared, _ := explore.Find(p.Repo, contract)
	says := lo.SliceToMap(declared, func(c claims.Claim) (string, string) { return c.ID, c.Says })
	last, _ := recall[[]explore.Conjecture](p, lastExplore)
	leads := lo.FilterMap(last.Found, func(c explore.Conjecture, _ int) (Lead, bool) {
		return Lead{c, last.Time, last.Tree != p.tree}, says[c.ID] == c.Says
	})
	explored := lo.KeyBy(leads, func(l Lead) string { return l.ID })
	return append(leads, lo.FilterMap(declared, func(c claims.Claim, _ int) (Lead, bool) {
		return Lead{Conjecture: explore.Conjecture{ID: c.ID, Says: c.Says, Battery: c.BatteryDir()}}, !lo.HasKey(explored, c.ID)
	})...)
}
