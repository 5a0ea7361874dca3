package web

import (
	"net/http"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/owner"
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
	return owner.Answer(r.Context(), p, o.Answer)
}

func pause(r *http.Request, p *project.Project) (any, error) {
	o, err := orderOf[struct {
		order
		Lift bool
	}](r, p)
	if err != nil {
		return nil, err
	}
	return steered(owner.Pause(p, o.Lift))
}

func stop(r *http.Request, p *project.Project) (any, error) {
	o, err := orderOf[struct {
		order
		Now bool
	}](r, p)
	if err != nil {
		return nil, err
	}
	return steered(owner.Stop(p, o.Now))
}

func steered(branch string, err error) (any, error) { return map[string]string{"branch": branch}, err }

// draft is `recurve propose`: the claim stays outside the contract, where no measurement finds it.
func draft(r *http.Request, p *project.Project) (any, error) {
	d, err := body[amend.Suggestion](r)
	if err != nil {
		return nil, err
	}
	return d, amend.Suggest(r.Context(), p, d)
}

// add is `recurve add` without its measurement. It takes the whole claim, since an agent may replace a draft after the owner has read it.
func add(r *http.Request, p *project.Project) (any, error) {
	d, err := body[amend.Suggestion](r)
	if err != nil {
		return nil, err
	}
	return amend.Add(r.Context(), p, "", d.Claim(), p.Repo.Root)
}

func drop(r *http.Request, p *project.Project) (any, error) {
	d, err := body[struct{ ID string }](r)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": d.ID}, amend.DropSuggestion(p, d.ID)
}
