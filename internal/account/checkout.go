package account

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/sense"
)

// A Checkout is what is known of the work tree without running a check.
type Checkout struct {
	Problem     string             `json:"problem,omitempty"` // why it has no claims
	Sandbox     string             `json:"sandbox"`           // in which a measurement would run
	Claims      []CheckoutClaim    `json:"claims"`
	Drafts      []amend.Suggestion `json:"drafts"`
	Frontier    *Frontier          `json:"frontier"` // nil until it has been ranked
	Conjectures []Lead             `json:"conjectures"`
	Next        []report.Step      `json:"next"`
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

// WorkTree describes the work tree. A missing or invalid contract is its Problem, and no error.
func WorkTree(ctx context.Context, p *project.Project) (Checkout, error) {
	c := Checkout{Sandbox: p.Sandbox(), Claims: []CheckoutClaim{}, Drafts: []amend.Suggestion{}, Conjectures: []Lead{}, Next: []report.Step{}}
	if last, ok := project.Recall[project.TopPoints](p, project.LastFrontier); ok {
		c.Frontier = &Frontier{last.Found.Size, withSource(ctx, p, last.Tree, last.Found.Points), last.Time, last.Tree != p.Tree}
	}
	work, err := look(ctx, p)
	if _, invalid := errors.AsType[*claims.Error](err); invalid || errors.Is(err, claims.ErrNoContract) {
		c.Problem = err.Error()
		return c, nil
	} else if err != nil {
		return c, err
	}
	log, err := p.Recorder.Log.Read()
	if err != nil {
		return c, err
	}
	status, err := report.NewStatus(log, nil, report.Repository{}, work)
	declared, isNew := lo.KeyBy(sense.Claims(work.Contract), func(c claims.Claim) string { return c.ID }), unapproved(p, work)
	c.Next, c.Drafts, c.Conjectures = status.Next, amend.Suggestions(p, work.Contract), leadsOf(p, work.Contract)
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

func unapproved(p *project.Project, work report.WorkTree) func(claims.Claim) bool {
	if !work.Unapproved {
		return func(claims.Claim) bool { return false }
	}
	var checks map[string]string
	if approved, _ := p.Approvals.Find(work.Contract.Files.Digest()); approved != nil {
		old, _ := p.Parsed.Load(approved.Files) // if it cannot be read, nothing counts as approved
		checks = lo.SliceToMap(lo.FromPtr(old).Claims, func(c claims.Claim) (string, string) { return c.ID, c.Check() })
	}
	own := lo.Keyify(lo.Map(work.Contract.Claims, func(c claims.Claim, _ int) string { return c.ID })) // a captured test needs no approval
	return func(c claims.Claim) bool { return lo.HasKey(own, c.ID) && checks[c.ID] != c.Check() }
}

// leadsOf lists a contract's conjectures, ranked as they last were, and then those that are new.
func leadsOf(p *project.Project, contract *claims.Contract) []Lead {
	declared, _ := explore.Find(p.Repo, contract)
	says := lo.SliceToMap(declared, func(c claims.Claim) (string, string) { return c.ID, c.Says })
	last, _ := project.Recall[[]explore.Conjecture](p, project.LastExplore)
	leads := lo.FilterMap(last.Found, func(c explore.Conjecture, _ int) (Lead, bool) {
		return Lead{c, last.Time, last.Tree != p.Tree}, says[c.ID] == c.Says
	})
	explored := lo.KeyBy(leads, func(l Lead) string { return l.ID })
	return append(leads, lo.FilterMap(declared, func(c claims.Claim, _ int) (Lead, bool) {
		return Lead{Conjecture: explore.Conjecture{ID: c.ID, Says: c.Says, Battery: c.BatteryDir()}}, !lo.HasKey(explored, c.ID)
	})...)
}
