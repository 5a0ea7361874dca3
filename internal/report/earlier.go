package report

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/sense"
)

// These read the log from before the run too. A record that cannot be decoded is only left out.

func plans(records evidence.Records) []evidence.Planned {
	all, _ := evidence.Decode[evidence.Planned](records.Named(evidence.SuitePlanned))
	return all
}

// Planned returns the agent that wrote each claim that was planned before the run began.
func (r *Run) Planned(log evidence.History) map[string]string {
	authors := map[string]string{}
	for _, plan := range plans(log.Records.Before(r.ID)) {
		for _, id := range plan.Claims {
			authors[id] = plan.Author
		}
	}
	return authors
}

// Drafts returns the checks of those claims, as they were planned.
func (r *Run) Drafts(log evidence.History) map[string]evidence.Draft {
	return lo.Assign(lo.Map(plans(log.Records.Before(r.ID)), func(plan evidence.Planned, _ int) map[string]evidence.Draft { return plan.Checks })...)
}

func (r *Run) planning(log evidence.History) actor.Usage {
	before := log.Records.Before(r.ID)
	since := plans(before[before.Last(evidence.RunStarted)+1:])
	return lo.Reduce(since, func(sum actor.Usage, plan evidence.Planned, _ int) actor.Usage { return sum.Plus(plan.Usage) }, actor.Usage{})
}

type outcome struct {
	claim  string
	status sense.Status
}

// checks finds the run of a check behind each status of the last green. One that was reused
// is looked for in the few measurements before, among those that had the same inputs.
func (r *Run) checks(log evidence.History) map[outcome]*evidence.Check {
	const furthest = 20
	claimOf := lo.SliceToMap(r.green.Claims, func(row evidence.Claim) (outcome, string) { return outcome{row.ID, row.Status}, cmp.Or(row.Of, row.ID) })
	found, records := map[outcome]*evidence.Check{}, log.Records.Before(r.greenAt+1)
	for back := 0; back < furthest && len(found) < len(claimOf); back++ {
		at := records.Last(evidence.TreeMeasured)
		var then evidence.Measured
		if at < 0 || records[at].Decode(&then) != nil {
			break
		}
		own := records[records[:at].Last(evidence.TreeMeasured, recurve.TurnStarted)+1 : at].Of(records[at].Run)
		checks, _ := evidence.Decode[evidence.Check](own.Named(evidence.CheckRan))
		for key, check := range lo.KeyBy(checks, func(c evidence.Check) outcome { return outcome{c.Claim, c.Status} }) {
			id, wanted := claimOf[key]
			if wanted && found[key] == nil && (back == 0 || then.Inputs[id] != "" && then.Inputs[id].SameFiles(r.green.Inputs[id])) {
				found[key] = &check
			}
		}
		records = records[:at]
	}
	return found
}
