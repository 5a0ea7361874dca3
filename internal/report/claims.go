package report

import (
	"cmp"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
)

// A Claim is one status of a run's last green, with its evidence.
type Claim struct {
	evidence.Claim
	Kind     claims.Kind     `json:"kind,omitempty"`
	Says     string          `json:"says,omitempty"`
	Check    string          `json:"check,omitempty"`
	Sealed   bool            `json:"sealed,omitempty"` // it also has a check that no agent saw
	Optional bool            `json:"optional,omitempty"`
	Author   Author          `json:"author"`
	Captured int             `json:"captured,omitempty"` // how many of the tests that its pattern reaches were captured from agents
	Ran      *evidence.Check `json:"ran,omitempty"`      // nil if the result was reused from too far back
}

// An Author is who wrote a check.
type Author struct {
	Role   string `json:"role"`             // [Owner], [Planner], "unknown", or the role whose test was captured
	Agent  string `json:"agent,omitempty"`  // absent for a test that another run captured
	Edited bool   `json:"edited,omitempty"` // a planned check, or its file, has changed since
}

// The authors that have no role in a run.
const (
	Owner   = "owner"
	Planner = "planner" // an agent drafted it, and the owner approved it
)

// A Capture is a test that an agent wrote, and that was kept because it tells a wrong tree from the real one.
type Capture struct {
	Test    string `json:"test"`
	Author  Author `json:"author"`
	SeenRed string `json:"seen_red"`
	Cycle   int    `json:"cycle,omitempty"` // absent if another run captured it

	guard claims.Claim
}

func (r *Run) captured(contract *claims.Contract) []Capture {
	kept := map[string]*recurve.Event{}
	for _, e := range r.turns {
		for _, offer := range e.Offers {
			if offer.Kept && e.Outcome == recurve.Committed {
				kept[offer.Test] = e
			}
		}
	}
	return lo.Map(lo.FromPtr(contract).Ledger.Captured, func(c claims.Capture, _ int) Capture {
		capture := Capture{Test: c.Test, Author: Author{Role: c.By}, SeenRed: c.SeenRed, guard: c.Guard()}
		if turn := kept[c.Test]; turn != nil {
			capture.Author.Agent, capture.Cycle = r.Agents[actor.Role(c.By)], turn.Cycle
		}
		return capture
	})
}

// claims puts first what is not GREEN.
func (r *Run) claims(repo Repository, captured []Capture, ran map[outcome]*evidence.Check) []Claim {
	declared := map[string]claims.Claim{}
	if repo.Contract != nil {
		declared = lo.KeyBy(sense.Claims(repo.Contract), func(c claims.Claim) string { return c.ID })
	}
	captures := lo.KeyBy(captured, func(c Capture) string { return path.Join(c.guard.Tests.Dir, c.guard.Tests.Name) })
	all := lo.Map(r.green.Claims, func(row evidence.Claim, _ int) Claim {
		c := Claim{Claim: row, Author: Author{Role: "unknown"}, Ran: ran[outcome{row.ID, row.Status}]}
		claim, known := declared[cmp.Or(row.Of, row.ID)]
		if !known {
			return c
		}
		c.Kind, c.Says, c.Check, c.Optional, c.Sealed = claim.Kind, claim.Says, claim.Check(), claim.Optional, claim.Sealed != claims.Sealed{}
		test := path.Join(claim.Tests.Dir, claim.Tests.Name)
		if row.Of != "" {
			test = strings.TrimPrefix(row.ID, row.Of+"/")
		}
		if row.Tests > 0 && row.Status == sense.Green {
			c.Captured = lo.CountBy(captured, func(capture Capture) bool {
				return claim.Tests.InPackage(capture.guard.Tests.Dir) && claim.Tests.Reaches(capture.guard.Tests.Name)
			})
		}
		if capture, ok := captures[test]; ok {
			c.Author, c.SeenRed = capture.Author, cmp.Or(c.SeenRed, capture.SeenRed)
		} else if agent, ok := repo.Planned[claim.ID]; ok {
			c.Author = Author{Role: Planner, Agent: agent, Edited: lo.Contains(repo.Edited, claim.ID)}
		} else {
			c.Author = Author{Role: Owner}
		}
		return c
	})
	green, others := lo.FilterReject(all, func(c Claim, _ int) bool { return c.Status == sense.Green })
	return append(others, green...)
}
