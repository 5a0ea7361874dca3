package web

import (
	"net/http"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/project"
)

// An order names the run that the owner was looking at.
type order struct{ Run int }

func (o order) run() int { return o.Run }

func orderOf[T interface{ run() int }](r *http.Request, p *project.Project) (T, error) {
	o, err := body[T](r)
	if err == nil {
		err = p.RequireLatest(o.run())
	}
	return o, err
}

func answer(r *http.Request, p *project.Project) (any, error) {
	o, err := orderOf[struct {
		order
		recurve.Answer
	}](r, p)
	if err != nil {
		return nil, err
	}
	if o.Choice != "" && o.Choice != recurve.Approve && o.Choice != recurve.Reject {
		return nil, project.Usagef("%q is no choice; send %q, %q, or words alone", o.Choice, recurve.Approve, recurve.Reject)
	}
	return p.Answer(r.Context(), o.Answer)
}

func pause(r *http.Request, p *project.Project) (any, error) {
	o, err := orderOf[struct {
		order
		Lift bool
	}](r, p)
	if err != nil {
		return nil, err
	}
	return steered(p.Pause(o.Lift))
}

func stop(r *http.Request, p *project.Project) (any, error) {
	o, err := orderOf[struct {
		order
		Now bool
	}](r, p)
	if err != nil {
		return nil, err
	}
	return steered(p.Stop(o.Now))
}

func steered(branch string, err error) (any, error) { return map[string]string{"branch": branch}, err }

// draft is `recurve add` without its measurement.
func draft(r *http.Request, p *project.Project) (any, error) {
	d, err := body[struct {
		ID, Says, Suite         string
		Kind                    claims.Kind
		Test, Run, Probe, Check string
	}](r)
	if err != nil {
		return nil, err
	}
	claim := claims.Claim{Kind: d.Kind, Test: d.Test, Run: d.Run, Probe: d.Probe}
	if err := claim.SetKeys("the check", d.Check); err != nil {
		return nil, err
	}
	claim.ID, claim.Says = d.ID, d.Says
	return p.Add(r.Context(), d.Suite, claim, p.Repo.Root)
}
