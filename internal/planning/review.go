package planning

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/amend"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/goals"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Review is the one page on which the owner judges a draft.
type Review struct {
	Trace    goals.Trace     `json:"trace"`
	Claims   []Drafted       `json:"claims"` // the suite's, and others that the draft adds, or changes the check or the status of
	Weakens  []string        `json:"weakens"`
	Files    []Written       `json:"files"`
	Proposal *amend.Proposal `json:"contract"`
}

// Drafted is a claim, and how its check ends today, whatever it needs.
type Drafted struct {
	*sense.Result
	Of     string       `json:"of"` // the claim's id, which differs for one test of a pattern
	Kind   claims.Kind  `json:"kind"`
	Says   string       `json:"says"`
	Check  string       `json:"check"`
	Sealed string       `json:"sealed,omitempty"`
	Unseen sense.Status `json:"sealed_status,omitempty"`
}

// Written is what the draft does to one file: "adds", "extends", "edits" or "deletes".
type Written struct {
	Path string `json:"path"`
	Does string `json:"does"`
}

func (plan *Plan) review(ctx context.Context, goal *admission.Goal, before, today *sense.Measurement) error {
	proposal, err := amend.Baseline(ctx, plan.drafted)
	if err != nil {
		return err
	}
	if plan.Faults = lo.Map(proposal.Refused, func(r *sense.Result, _ int) string { return r.ID + " is BROKEN: " + r.Reason }); len(plan.Faults) > 0 {
		return nil
	}
	proposal.Subject = "Plan " + text.Line(plan.Suite)
	proposal.Trailers = []string{evidence.SuiteTrailer + ": " + text.Line(plan.Suite), evidence.AuthorTrailer + ": " + plan.Author}
	file, was := claims.SuiteFile(plan.Suite), before.ByID()
	checks := lo.SliceToMap(before.Contract.Claims, func(c claims.Claim) (string, string) { return c.ID, c.Check() })
	r := &Review{Proposal: proposal, Weakens: weakenings(proposal, before, today)}
	r.Claims = lo.FilterMap(today.Results, func(result *sense.Result, _ int) (Drafted, bool) {
		c := result.Claim
		d := Drafted{result, c.ID, c.Kind, c.Says, c.Check(), "", result.Unseen}
		if unseen, ok := c.Unseen(); ok {
			d.Sealed = unseen.Check()
		}
		old := was[result.ID]
		return d, c.File == file || checks[c.ID] != d.Check || result.Status != sense.Green && (old == nil || old.Status != result.Status && old.Status != sense.Waiting)
	})
	r.Trace = goals.TraceGoal(plan.Suite, goal, lo.Filter(today.Contract.Claims, func(c claims.Claim, _ int) bool { return c.File == file }))
	// What a builder could not have done is more than adding tests.
	asBuilder, err := before.Review(ctx, plan.drafted.Tree, sense.Rules{})
	crossed := lo.SliceToMap(asBuilder.Crossings, func(c world.Crossing) (string, bool) { return c.Path, true })
	r.Files = lo.Map(plan.changes, func(c world.Change, _ int) Written {
		return Written{c.Path, lo.If(!c.Old.Exists(), "adds").ElseIf(!c.New.Exists(), "deletes").ElseIf(crossed[c.Path], "edits").Else("extends")}
	})
	plan.Review = r
	return err
}

// weakenings does not rest on the proposal, which has no changes until a first contract is approved.
func weakenings(proposal *amend.Proposal, before, today *sense.Measurement) []string {
	changes := slices.Concat(proposal.Changes, claims.Diff(before.Contract, today.Contract))
	all := lo.Uniq(lo.FilterMap(changes, func(c claims.Change, _ int) (string, bool) { return c.What, c.Weakens }))
	was, is := requiredTests(before), requiredTests(today)
	var lost, rewritten []string
	for key, body := range was {
		if now, kept := is[key]; !kept {
			lost = append(lost, key.Name)
		} else if now != body {
			rewritten = append(rewritten, key.Name)
		}
	}
	if slices.Sort(lost); len(lost) > 0 {
		all = append(all, "it no longer requires "+text.List(lost, 10))
	}
	if slices.Sort(rewritten); len(rewritten) > 0 {
		all = append(all, "it rewrites "+text.List(rewritten, 10))
	}
	return all
}

// requiredTests has the hash of each test's body, by its unit and its name.
func requiredTests(m *sense.Measurement) map[sense.Listing]string {
	bodies := map[sense.Listing]string{}
	for _, r := range m.Results {
		for _, t := range lo.Ternary(r.Claim.Optional || r.OnlyBuilds(), nil, r.Tests) {
			bodies[sense.Listing{Unit: t.Unit, Name: t.Name}] = t.Body
		}
	}
	return bodies
}

// Accept puts a reviewed draft into the work tree, for [amend.Approve] and [amend.Commit] to take.
func (plan *Plan) Accept(ctx context.Context) error {
	p := plan.drafted
	if err := p.Repo.Lay(ctx, plan.changes); err != nil {
		return fmt.Errorf("%w; take the draft with `git cherry-pick -n %s`, then run `recurve approve`", err, plan.Ref)
	}
	ids := lo.Uniq(lo.FilterMap(plan.Review.Claims, func(d Drafted, _ int) (string, bool) { return d.Of, d.Claim.File == claims.SuiteFile(plan.Suite) }))
	p.Record(plan.Review.Proposal.Baseline)
	_, err := p.Recorder.Append(evidence.Entry{Event: evidence.SuitePlanned, Fields: evidence.Planned{
		Suite: plan.Suite, Claims: ids, Author: plan.Author, Usage: plan.Usage, Checks: lo.PickByKeys(plan.drafts(), ids),
	}})
	return err
}

// drafts ties each check to the files that the plan wrote, and that hold its tests or that it names.
func (plan *Plan) drafts() map[string]evidence.Draft {
	return lo.MapValues(lo.GroupBy(plan.Review.Claims, func(d Drafted) string { return d.Of }), func(parts []Drafted, _ string) evidence.Draft {
		tests := lo.FlatMap(parts, func(d Drafted, _ int) []sense.Test { return d.Tests })
		return evidence.Draft{Check: parts[0].Check, Files: lo.FilterSliceToMap(plan.changes, func(c world.Change) (string, string, bool) {
			holds := lo.SomeBy(tests, func(t sense.Test) bool { return t.File == c.Path })
			return c.Path, c.New.ID, c.New.Exists() && (holds || strings.Contains(parts[0].Check, path.Base(c.Path)))
		})}
	})
}
