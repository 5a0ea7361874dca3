package report

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Stale is the status of a claim that has not been measured on the inputs that it has now.
const Stale sense.Status = "STALE"

// A Status is how a work tree and its last run stand, as far as that is known without running a check.
type Status struct {
	Alerts Alerts     `json:"alerts"`
	Run    *Run       `json:"run"` // nil before the first
	Claims []Standing `json:"claims"`
	Next   []Step     `json:"next"`
}

// A Standing is a claim's status in the work tree.
type Standing struct {
	ID     string       `json:"id"`
	Status sense.Status `json:"status"`
	Reason string       `json:"reason"`
	Tests  int          `json:"tests,omitempty"` // how many tests of a pattern it stands for
	Was    sense.Status `json:"was,omitempty"`   // if it is STALE, what the last measurement of the work tree or of HEAD said
}

// A WorkTree is the user's folder as it is now.
type WorkTree struct {
	Root       string
	Tree       world.Tree
	Head       world.Tree
	Contract   *claims.Contract // nil if it has no valid one
	Unapproved bool
	Inputs     map[string]sense.Inputs
	Waivers    []sense.Waiver
}

// NewStatus gives each claim the status of the latest measurement that had the same inputs. run may be nil.
func NewStatus(log evidence.History, run *Run, repo Repository, work WorkTree) (Status, error) {
	s := Status{Alerts: alerts(log, run, repo), Run: run, Claims: []Standing{}, Next: []Step{}}
	if run != nil {
		s.Next = run.steps(repo)
	}
	if work.Contract == nil {
		return s, nil
	}
	known, err := recent(log.Records, work.Root)
	if err != nil {
		return s, err
	}
	own, _ := lo.Find(known, func(m measurement) bool { return m.WorkTree == work.Root })
	nearest, _ := lo.Find(known, func(m measurement) bool { return m.WorkTree == work.Root || m.Tree == work.Head })
	unsettled := map[string]bool{}
	for _, c := range sense.Claims(work.Contract) { // each comes after those that it needs
		m, found := lo.Find(known, func(m measurement) bool { return m.Inputs[c.ID].Hold(work.Inputs[c.ID]) })
		why := ""
		switch {
		case log.Damage != nil:
			why = "the log is damaged"
		case !found:
			why = work.change(c, lo.FindOrElse(known, own, func(m measurement) bool {
				return m.Inputs[c.ID] != "" && m.Inputs[c.ID].SameFiles(work.Inputs[c.ID]) // as a merged run's does
			}))
		case slices.ContainsFunc(m.rows[c.ID], func(row evidence.Claim) bool { return work.waiverDiffers(c, row) }):
			why = "its waiver has changed"
		case slices.ContainsFunc(c.Needs, func(id string) bool { return unsettled[id] }):
			why = "a claim that it needs is STALE"
		}
		if unsettled[c.ID] = why != ""; why != "" {
			s.Claims = append(s.Claims, Standing{ID: c.ID, Status: Stale, Reason: why, Was: worst(nearest.rows[c.ID])})
			continue
		}
		for _, row := range m.rows[c.ID] {
			s.Claims = append(s.Claims, Standing{ID: row.ID, Status: row.Status, Reason: row.Reason, Tests: row.Tests})
		}
	}
	for _, c := range s.Claims {
		if c.Status == sense.Manual && lo.ContainsBy(work.Contract.Claims, func(d claims.Claim) bool { return d.ID == c.ID && d.Manual != "" }) {
			s.Next = append(s.Next, Step{"To say that " + c.ID + " holds, once you have looked", "recurve confirm " + c.ID})
		}
	}
	if work.Unapproved {
		s.Next = append(s.Next, Step{"To review the contract, which is not approved as it is", "recurve approve"})
	}
	if lo.Contains(lo.Values(unsettled), true) {
		s.Next = append(s.Next, Step{"To measure what is STALE", "recurve matrix"})
	}
	return s, nil
}

type measurement struct {
	evidence.Measured
	rows map[string][]evidence.Claim // by the claim of the contract
}

// recent returns the last few measurements, the latest first, and the work tree's own last however old it is.
// One of a run counts too, so that a branch that was merged need not be measured again.
func recent(records evidence.Records, root string) ([]measurement, error) {
	const few = 20
	all := records.Named(evidence.TreeMeasured)
	older, picked := all[:max(0, len(all)-few)], all[max(0, len(all)-few):]
	if own, _, ok := lo.FindLastIndexOf(older, func(r evidence.Record) bool { return r.Run == 0 && r.Field("work_tree").String() == root }); ok {
		picked = append(evidence.Records{own}, picked...)
	}
	measured, err := evidence.Decode[evidence.Measured](picked)
	slices.Reverse(measured)
	return lo.Map(measured, func(m evidence.Measured, _ int) measurement {
		return measurement{m, lo.GroupBy(m.Claims, func(row evidence.Claim) string { return cmp.Or(row.Of, row.ID) })}
	}), err
}

// change names the likeliest difference from an earlier measurement.
func (w WorkTree) change(c claims.Claim, last measurement) string {
	switch {
	case len(last.rows[c.ID]) == 0:
		return "it has not been measured here"
	case w.Inputs[c.ID] == "":
		return "it depends on the network, or on something else that no tree shows"
	case last.Contract != w.Contract.Files.Digest():
		return "the contract has changed"
	case c.Manual != "":
		return "its inputs, or your word on it, have changed"
	case last.Inputs[c.ID].SameFiles(w.Inputs[c.ID]):
		return "HEAD has moved, and its check may read that"
	case last.Tree != w.Tree:
		return "its inputs have changed"
	}
	return "the toolchain, the environment or a carried path has changed"
}

func (w WorkTree) waiverDiffers(c claims.Claim, row evidence.Claim) bool {
	result := &sense.Result{ID: row.ID, Claim: c}
	waived := slices.ContainsFunc(w.Waivers, func(waiver sense.Waiver) bool { return waiver.Covers(result) })
	return lo.Ternary(waived, row.Counts != "", row.Status == sense.Waived)
}

func worst(rows []evidence.Claim) sense.Status {
	return lo.FindOrElse(rows, lo.FirstOrEmpty(rows), func(row evidence.Claim) bool { return row.Status != sense.Green && row.Status != sense.Skipped }).Status
}
