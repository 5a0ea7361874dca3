// Package report turns the evidence log into what the owner reads: a [Report] of a run, and the [Status] of a work tree.
// Both are plain data, made with no I/O. Their [Outline] is what every view shows.
package report

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Report is the account of one run. Its strings are as agents and checks wrote them, so a view must escape them.
type Report struct {
	Alerts Alerts `json:"alerts"`
	*Run          // nil if the log is damaged before the run

	Measured  *Measured                    `json:"measured,omitempty"`
	Claims    []Claim                      `json:"claims"`
	Captured  []Capture                    `json:"captured"`
	Denied    []Denial                     `json:"denied"`
	Commits   []Turn                       `json:"commits"`
	Dropped   []Turn                       `json:"dropped"`
	Answered  []Answered                   `json:"answered"`
	Deferrals []Deferral                   `json:"deferrals"`
	Waivers   []sense.Waiver               `json:"waivers"`
	Prover    *Prover                      `json:"prover,omitempty"` // nil if the run had none
	SpentBy   map[actor.Role]recurve.Spend `json:"spent_by"`
	Planning  actor.Usage                  `json:"planning,omitzero"` // spent on plans since the run before
	Merged    bool                         `json:"merged"`
	Next      []Step                       `json:"next"`
}

// Measured says which measurement the claims' statuses are from.
type Measured struct {
	Commit world.Commit `json:"commit"`
	Rigour string       `json:"rigour"`
}

// Answered is a question that the owner has settled.
type Answered struct {
	recurve.Question
	Answer recurve.Answer `json:"answer"`
}

// A Deferral is the points that are left uncovered for one reason.
type Deferral struct {
	Reason string   `json:"reason"`
	Points []string `json:"points"`
}

// A Repository is what git knows of a run, and the log does not.
type Repository struct {
	Tip        world.Commit      // of its branch; empty if that is gone
	Merged     bool              // HEAD holds its last green
	Contract   *claims.Contract  // of its last green
	Unreadable error             // why there is no Contract
	Planned    map[string]string // the agent that wrote a claim's check, by the claim's id
	Edited     []string          // those of them whose check had changed when the run began
}

// New makes the report of a run, which may be nil.
func New(log evidence.History, run *Run, repo Repository) Report {
	r := Report{Alerts: alerts(log, run, repo), Run: run}
	if run == nil {
		return r
	}
	if run.Vector != nil {
		r.Measured = &Measured{run.green.Commit, run.green.Rigour}
	}
	r.Captured, r.Deferrals = run.captured(repo.Contract), deferrals(repo.Contract)
	r.Claims = run.claims(repo, r.Captured, run.checks(log))
	r.Commits = run.turnsWhere(func(e *recurve.Event) bool { return e.Outcome == recurve.Committed })
	r.Dropped = run.dropped()
	r.Denied, r.Prover, r.SpentBy, r.Waivers = run.denials(), run.prover(), run.spentBy(), run.waivers()
	r.Answered = lo.FilterMap(run.memory.Settled, func(s recurve.Settled, _ int) (Answered, bool) {
		return Answered{s.Question, s.Answer}, s.Answer.Choice != recurve.Moot
	})
	r.Planning, r.Merged, r.Next = run.planning(log), repo.Merged, run.steps(repo)
	return r
}

func (r *Run) waivers() []sense.Waiver {
	if r.State == Ended {
		return list(r.memory.Ended.Waivers)
	}
	return lo.FilterMap(r.green.Claims, func(c evidence.Claim, _ int) (sense.Waiver, bool) {
		return sense.Waiver{Claim: c.ID, Reason: c.Reason}, c.Status == sense.Waived
	})
}

func deferrals(contract *claims.Contract) []Deferral {
	all, points := lo.FromPtr(contract).Deferrals, map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		points[all[id].Reason] = append(points[all[id].Reason], id)
	}
	return lo.Map(slices.Sorted(maps.Keys(points)), func(reason string, _ int) Deferral { return Deferral{reason, points[reason]} })
}

func (r *Run) spentBy() map[actor.Role]recurve.Spend {
	spent := map[actor.Role]recurve.Spend{}
	for _, call := range r.records.Named(recurve.AgentEnded) {
		role, used := actor.Role(call.Field("role").String()), call.Field("used")
		sum := spent[role]
		sum.Seconds += used.Get("seconds").Float()
		sum.Tokens += used.Get("tokens").Int()
		sum.Dollars += used.Get("dollars").Float()
		spent[role] = sum
	}
	return spent
}
