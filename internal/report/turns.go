package report

import (
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Turn is one candidate, and what became of it.
type Turn struct {
	Cycle   int             `json:"cycle"`
	Role    actor.Role      `json:"role"`
	Item    string          `json:"item"`
	Outcome recurve.Outcome `json:"outcome"`
	Commit  world.Commit    `json:"commit,omitempty"`
	Ref     string          `json:"ref,omitempty"` // where it is kept, unless all of it is in the commit
	Said    string          `json:"said,omitempty"`
	Notes   []string        `json:"notes,omitempty"`

	Echoes   []string          `json:"echoes,omitempty"` // literals of the tests that its code repeats
	Exempted []sense.Exemption `json:"exempted,omitempty"`
}

func turnOf(e *recurve.Event) Turn {
	refused := lo.FilterMap(e.Offers, func(o sense.Offer, _ int) (string, bool) { return o.String(), !o.Kept })
	return Turn{e.Cycle, e.Role, e.Item, e.Outcome, e.Commit, e.Ref, e.Said, append(slices.Clip(e.Notes), refused...), e.Echoes, e.Exempted}
}

func (r *Run) turnsWhere(keep func(*recurve.Event) bool) []Turn {
	return lo.Map(lo.Filter(r.turns, func(e *recurve.Event, _ int) bool { return keep(e) }), func(e *recurve.Event, _ int) Turn { return turnOf(e) })
}

// dropped lists a try that a resume took up only by what came of it then.
func (r *Run) dropped() []Turn {
	last := map[string]*recurve.Event{}
	for _, e := range r.turns {
		if last[e.Ref] = e; e.Resumes != "" && (e.Ref != "" || e.Outcome == recurve.Committed) {
			last[e.Resumes] = e
		}
	}
	return r.turnsWhere(func(e *recurve.Event) bool { return e.Ref != "" && last[e.Ref] == e })
}
