package project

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
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Waivers lists the claims that the owner has said do not apply.
func (p *Project) Waivers() ([]sense.Waiver, error) { return p.approvals.Waivers() }

// Waive says that a claim, or one test of a pattern, does not apply: to the run that is working, and to all later measurements.
func (p *Project) Waive(ctx context.Context, id, reason string) error {
	w, err := p.waiver(ctx, reason)
	if err != nil {
		return err
	}
	claim, err := p.findClaim(ctx, id)
	if err != nil {
		return err
	}
	w.Claim, w.Check = id, claim.Check()
	return p.changeWaivers(recurve.Event{Event: recurve.ClaimWaived, Waiver: &w})
}

func (p *Project) waiver(ctx context.Context, reason string) (sense.Waiver, error) {
	if reason = text.Line(reason); reason == "" {
		return sense.Waiver{}, Usagef("a waiver needs a reason; pass --reason")
	}
	p.hideSecrets(ctx)
	return sense.Waiver{Reason: reason}, p.RequireOwner()
}

func (p *Project) findClaim(ctx context.Context, id string) (claims.Claim, error) {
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
	return claims.Claim{}, Usagef("the contract has no claim %s; `recurve matrix` lists them", id)
}

// Unwaive makes a waived claim count again.
func (p *Project) Unwaive(id string) error {
	waivers, err := p.Waivers()
	if err = errors.Join(err, p.RequireOwner()); err != nil {
		return err
	}
	i := slices.IndexFunc(waivers, func(w sense.Waiver) bool { return w.Claim == id })
	if i < 0 {
		return Usagef("%s is not waived; `recurve waive` lists what is", id)
	}
	return p.changeWaivers(recurve.Event{Event: recurve.WaiverRevoked, Waiver: &waivers[i]})
}

// changeWaivers writes the log first, so that no waiver is without its record.
func (p *Project) changeWaivers(e recurve.Event) error {
	number := 0
	if run, err := p.latestRun(""); err == nil && p.working(run) {
		number = run.number
	}
	if err := p.say(number, e); err != nil {
		return err
	}
	return p.approvals.ChangeWaivers(func(all []sense.Waiver) []sense.Waiver { return recurve.ApplyWaiver(all, e) })
}

// Complete ends the last run over whatever is unmet, and returns its branch and its end.
// A run that is working ends itself after this cycle, and there is no end to return yet.
func (p *Project) Complete(ctx context.Context, reason string) (branch string, end *recurve.Event, err error) {
	w, err := p.waiver(ctx, reason)
	if err != nil {
		return "", nil, err
	}
	run, err := p.latestRun("")
	if err != nil {
		return "", nil, err
	}
	waived, m := recurve.Event{Event: recurve.RunWaived, Waiver: &w}, run.memory()
	switch {
	case p.working(run):
		return run.Branch, nil, p.say(run.number, waived)
	case !run.ended || m.Ended == nil || m.Open != nil:
		return "", nil, fmt.Errorf("the run on %s was cut short; `recurve run --resume` saves its work, and then it can be completed", run.Branch)
	case m.Ended.Verdict == controller.StopSuccess || m.Ended.Verdict == controller.StopWaived:
		return "", nil, Usagef("the run on %s has ended in %s; there is nothing to complete", run.Branch, m.Ended.Verdict)
	}
	e := m.Complete(run.Base, w)
	if err = p.say(run.number, waived); err == nil {
		err = p.say(run.number, e)
	}
	return run.Branch, &e, err
}
