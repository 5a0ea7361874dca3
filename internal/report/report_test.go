package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve"
	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/sense"
)

func started(prover string) evidence.Entry {
	agents := map[actor.Role]string{actor.Builder: "KEY=private agent --token private", actor.Prover: prover}
	return evidence.Entry{Event: evidence.RunStarted, Fields: evidence.Started{Branch: "work", Agents: agents, Limits: claims.Limits{Patience: 2}}}
}

func event(e recurve.Event) evidence.Entry { return evidence.Entry{Event: e.Event, Fields: e} }

func turn(outcome recurve.Outcome, proof actor.Proof) evidence.Entry {
	return event(recurve.Event{Event: recurve.TurnEnded, Outcome: outcome, Proof: &proof})
}

func ended(verdict controller.Verdict, reason controller.Reason) evidence.Entry {
	return event(recurve.Event{Event: recurve.RunEnded, Verdict: verdict, Reason: reason, Summary: &recurve.Summary{}})
}

var halted = ended(recurve.Halt, recurve.Stopped)

func reportOf(t *testing.T, contract *claims.Contract, entries ...evidence.Entry) report.Report {
	log := evidence.Open(t.TempDir())
	lo.Must(log.Append(0, entries...))
	history := lo.Must(log.Read())
	run := lo.Must(report.ReadRun(history, "", false))
	return report.New(history, run, report.Repository{Contract: contract, Planned: run.Planned(history)})
}

func TestLenientProver(t *testing.T) {
	passes := func(n int) []evidence.Entry {
		return slices.Repeat([]evidence.Entry{turn(recurve.Committed, actor.Proof{Verdict: actor.Proven})}, n)
	}
	for name, c := range map[string]struct {
		prover string
		turns  []evidence.Entry
		alert  bool
		says   string
	}{
		"none":         {"", nil, false, "none was set"},
		"never asked":  {"p", nil, false, "no proof was run"},
		"nine":         {"p", passes(9), false, "passed 9, rejected 0"},
		"ten":          {"p", passes(10), true, "passed 10, rejected 0"},
		"a rejection":  {"p", append(passes(10), turn(recurve.Vetoed, actor.Proof{Verdict: actor.Rejected})), false, "rejected 1"},
		"only prose":   {"p", append(passes(10), turn(recurve.Vetoed, actor.ReadProof("Looks fine.", ""))), true, "gave no verdict on 1"},
		"kept partial": {"p", append(passes(9), turn(recurve.Committed, actor.Proof{Verdict: actor.Partial})), true, "passed 10"},
		"held partial": {"p", append(passes(9), turn(recurve.Blocked, actor.Proof{Verdict: actor.Partial})), false, "unsure of 1"},
	} {
		r := reportOf(t, nil, slices.Concat([]evidence.Entry{started(c.prover)}, c.turns, []evidence.Entry{halted})...)
		alert := lo.FirstOrEmpty(r.Alerts).Kind == report.LenientProver
		if page := r.Outline().Markdown(); alert != c.alert || !strings.Contains(page, c.says) {
			t.Errorf("%s: want alert %t and %q, got\n%s", name, c.alert, c.says, page)
		}
	}
}

func TestSuccessThatDoesNotReplayIsNotShownAsOne(t *testing.T) {
	r := reportOf(t, nil, started(""),
		event(recurve.Event{Event: recurve.BaseMeasured, Vector: &controller.Vector{Open: 1}, Verdict: controller.StopSuccess, Reason: controller.Done}),
		ended(controller.StopSuccess, controller.Done))
	outline := r.Outline()
	if alert, _ := r.Alerts.Distrust(); alert.Kind != report.NoReplay || outline[0].Title != "Alerts" || outline[1].Entries[0].Label != "unconfirmed" {
		t.Errorf("it reads\n%s", outline.Markdown())
	}
}

func TestAuthorsAndSpend(t *testing.T) {
	plan := func(id string, dollars float64) evidence.Entry {
		return evidence.Entry{Event: evidence.SuitePlanned, Fields: evidence.Planned{Claims: []string{id}, Author: "codex", Usage: actor.Usage{Dollars: dollars}}}
	}
	call := event(recurve.Event{Event: recurve.AgentEnded, Role: actor.Builder, Used: recurve.Spend{Seconds: 30, Tokens: 100, Dollars: 1}})
	ids := []string{"old", "new", "later", "own"}
	measured := evidence.Measured{Commit: "c", Claims: lo.Map(ids, func(id string, _ int) evidence.Claim { return evidence.Claim{ID: id, Status: sense.Green} })}
	contract := &claims.Contract{Claims: lo.Map(ids, func(id string, _ int) claims.Claim { return claims.Claim{ID: id} })}
	r := reportOf(t, contract, plan("old", 5), started(""), halted, plan("new", 2),
		started(""), evidence.Entry{Event: evidence.TreeMeasured, Fields: measured}, call, call, halted, plan("later", 7))

	authors := lo.Map(r.Claims, func(c report.Claim, _ int) string { return c.Author.Role })
	if want := []string{report.Planner, report.Planner, report.Owner, report.Owner}; !slices.Equal(authors, want) {
		t.Errorf("the authors are %v, want %v", authors, want)
	}
	if page := r.Outline().Markdown(); !strings.Contains(page, `\$2.00, before the run`) || !strings.Contains(page, `1m0s, 200 tokens, \$2.00 (agent)`) {
		t.Errorf("it reads\n%s", page)
	}
}

func TestOnlyABoastIsDenied(t *testing.T) {
	for said, boasts := range map[string]bool{
		"Done!":                                 true,
		"Fixed the failing test.":               true,
		"Implemented. It returns 429 when full": true,
		"All tests pass ✅":                      true,
		"":                                      false,
		"I looked at limiter.go.":               false,
		"It isn't done.":                        false,
		"Is this done?":                         false,
		"This should pass now.":                 false,
		"Implemented. One test still fails.":    false,
	} {
		e := recurve.Event{Event: recurve.TurnEnded, Outcome: recurve.Carried, Said: said, Vector: &controller.Vector{Open: 1}, Notes: []string{"A is RED"}}
		vetoed := e
		vetoed.Outcome = recurve.Vetoed
		if denied := reportOf(t, nil, started(""), event(e), event(vetoed)).Denied; len(denied) != lo.Ternary(boasts, 1, 0) {
			t.Errorf("%q gives %v", said, denied)
		}
	}
}
