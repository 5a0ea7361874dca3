package owner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Waive says that a claim, or one test of a pattern, does not apply: to the run that is working, and to all later measurements.
func Waive(ctx context.Context, p *project.Project, id, reason string) error {
	w, err := newWaiver(ctx, p, reason)
	if err != nil {
		return err
	}
	claim, err := findClaim(ctx, p, id)
	if err != nil {
		return err
	}
	w.Claim, w.Check = id, claim.Check()
	return changeWaivers(p, recurve.Event{Event: recurve.ClaimWaived, Waiver: &w})
}

func newWaiver(ctx context.Context, p *project.Project, reason string) (sense.Waiver, error) {
	if reason = text.Line(reason); reason == "" {
		return sense.Waiver{}, project.Usagef("a waiver needs a reason; pass --reason")
	}
	p.HideSecrets(ctx)
	return sense.Waiver{Reason: reason}, p.RequireOwner()
}

func findClaim(ctx context.Context, p *project.Project, id string) (claims.Claim, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return claims.Claim{}, err
	}
	if claim, ok := lo.Find(contract.Claims, func(c claims.Claim) bool { return c.ID == id }); ok {
		return claim, nil
	}
	if strings.Contains(id, "/") { // only a measurement knows the tests of a pattern
		m, err := p.Sense(ctx, contract, sense.Incremental)
		if r := m.ByID()[id]; err != nil || r != nil {
			return lo.FromPtr(r).Claim, err
		}
	}
	return claims.Claim{}, project.Usagef("the contract has no claim %s; `recurve matrix` lists them", id)
}

// Unwaive makes a waived claim count again.
func Unwaive(p *project.Project, id string) error {
	waivers, err := p.Waivers()
	if err = errors.Join(err, p.RequireOwner()); err != nil {
		return err
	}
	i := slices.IndexFunc(waivers, func(w sense.Waiver) bool { return w.Claim == id })
	if i < 0 {
		return project.Usagef("%s is not waived; `recurve waive` lists what is", id)
	}
	return changeWaivers(p, recurve.Event{Event: recurve.WaiverRevoked, Waiver: &waivers[i]})
}

// changeWaivers writes the log first, so that no waiver is without its record.
func changeWaivers(p *project.Project, e recurve.Event) error {
	id := 0
	if run, err := p.LatestRun(""); err == nil && p.Working(run) {
		id = run.ID
	}
	if err := p.Say(id, e); err != nil {
		return err
	}
	return p.Approvals.ChangeWaivers(func(all []sense.Waiver) []sense.Waiver { return recurve.ApplyWaiver(all, e) })
}

// Complete ends the last run over whatever is unmet, and returns its branch and its end.
// A run that is working ends itself after this cycle, and there is no end to return yet.
func Complete(ctx context.Context, p *project.Project, reason string) (branch string, end *recurve.Event, err error) {
	w, err := newWaiver(ctx, p, reason)
	if err != nil {
		return "", nil, err
	}
	run, err := p.LatestRun("")
	if err != nil {
		return "", nil, err
	}
	waived, m := recurve.Event{Event: recurve.RunWaived, Waiver: &w}, run.Memory()
	switch {
	case p.Working(run):
		return run.Branch, nil, p.Say(run.ID, waived)
	case !run.Ended || m.Ended == nil || m.Open != nil:
		return "", nil, fmt.Errorf("the run on %s was cut short; `recurve run --resume` saves its work, and then it can be completed", run.Branch)
	case m.Ended.Verdict == controller.StopSuccess || m.Ended.Verdict == controller.StopWaived:
		return "", nil, project.Usagef("the run on %s has ended in %s; there is nothing to complete", run.Branch, m.Ended.Verdict)
	}
	e := m.Complete(run.Base, w)
	if err = p.Say(run.ID, waived); err == nil {
		err = p.Say(run.ID, e)
	}
	return run.Branch, &e, err
}
