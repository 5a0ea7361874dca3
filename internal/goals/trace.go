// Package goals ties the goals of a contract to its claims, and refuses a contract that could be met while a goal is not.
package goals

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/admission"
	"github.com/recurve-go/recurve/claims"
)

// A Trace ties the assertions of one suite's goal to that suite's claims.
type Trace struct {
	Suite      string            `json:"suite"`
	Assertions []Traced          `json:"assertions"`
	Unclaimed  []string          `json:"unclaimed"` // the ids of assertions with no required claim
	Unknown    []UnknownID       `json:"unknown"`
	Asides     []admission.Aside `json:"asides"`
}

// Traced is an assertion with the ids of the claims that assert it.
type Traced struct {
	admission.Assertion
	Claims   []string `json:"claims"`
	Optional []string `json:"optional"` // these are never work, so they do not count
}

// An UnknownID is one that a claim asserts and the goal lacks.
type UnknownID struct {
	Claim string `json:"claim"`
	ID    string `json:"id"`
	Line  int    `json:"line"` // of the claim
}

// Traces has a trace for each suite that has a goal. It reads only the contract.
func Traces(contract *claims.Contract) ([]Trace, error) {
	traces := []Trace{}
	for _, name := range contract.Files.Under(claims.SuitesDir) {
		suite := path.Base(path.Dir(name))
		if name != claims.GoalFile(suite) && strings.EqualFold(name, claims.GoalFile(suite)) {
			return nil, &claims.Error{File: name, Problem: "recurve does not read this file", Fix: "rename it to goal.md"}
		} else if name != claims.GoalFile(suite) {
			continue
		}
		goal, err := admission.Parse(contract.Files[name])
		if err != nil {
			return nil, InFile(name, err)
		}
		own := lo.Filter(contract.Claims, func(c claims.Claim, _ int) bool { return c.File == claims.SuiteFile(suite) })
		traces = append(traces, TraceGoal(suite, goal, own))
	}
	return traces, nil
}

// TraceGoal traces a goal to the claims of its suite.
func TraceGoal(suite string, goal *admission.Goal, suiteClaims []claims.Claim) Trace {
	t := Trace{Suite: suite, Assertions: []Traced{}, Unclaimed: []string{}, Unknown: []UnknownID{}, Asides: goal.Asides}
	index := map[string]int{}
	for i, a := range goal.Assertions {
		index[a.ID], t.Assertions = i, append(t.Assertions, Traced{a, []string{}, []string{}})
	}
	for _, c := range suiteClaims {
		for _, id := range lo.Uniq(c.Asserts) {
			switch i, known := index[id]; {
			case !known:
				t.Unknown = append(t.Unknown, UnknownID{c.ID, id, c.Line})
			case c.Optional:
				t.Assertions[i].Optional = append(t.Assertions[i].Optional, c.ID)
			default:
				t.Assertions[i].Claims = append(t.Assertions[i].Claims, c.ID)
			}
		}
	}
	for _, a := range t.Assertions {
		if len(a.Claims) == 0 {
			t.Unclaimed = append(t.Unclaimed, a.ID)
		}
	}
	return t
}

// Claimed lists the assertions that have a required claim.
func (t Trace) Claimed() []string {
	return lo.FilterMap(t.Assertions, func(a Traced, _ int) (string, bool) { return a.ID, len(a.Claims) > 0 })
}

// Unasserted is all of the goal that no assertion holds. A requirement may lie in a heading, a comment or code too.
func (t Trace) Unasserted() []admission.Aside {
	contexts := strings.Join(lo.UniqMap(t.Assertions, func(a Traced, _ int) string { return a.Context }), "\n")
	return lo.Reject(t.Asides, func(a admission.Aside, _ int) bool {
		return a.Kind == admission.LeadIn && strings.Contains(contexts, strings.TrimSuffix(a.Text, ":")+":")
	})
}

// Claimed is [Trace.Claimed] for one suite of a contract.
func Claimed(contract *claims.Contract, suite string) ([]string, error) {
	traces, err := Traces(contract)
	return lo.FindOrElse(traces, Trace{}, func(t Trace) bool { return t.Suite == suite }).Claimed(), err
}

// Faults is empty if meeting the suite's claims would meet all of its goal. Each is a [*claims.Error].
func (t Trace) Faults() (faults []error) {
	add := func(file string, line int, problem, fix string) {
		faults = append(faults, &claims.Error{File: file, Line: line, Problem: problem, Fix: fix})
	}
	if len(t.Assertions) == 0 {
		add(claims.GoalFile(t.Suite), 1, "the goal has no assertion", "write one, or remove the file")
	}
	for _, u := range t.Unknown {
		add(claims.SuiteFile(t.Suite), u.Line, fmt.Sprintf("claim %s asserts %q, which is not in the suite's goal.md", u.Claim, u.ID), "`recurve trace` lists the ids")
	}
	for _, a := range t.Assertions {
		if len(a.Claims) == 0 {
			add(claims.GoalFile(t.Suite), a.Line, fmt.Sprintf("no required claim asserts %s, %q", a.ID, lo.Ellipsis(a.Text, 80)),
				"add `asserts: ["+a.ID+"]` to one in this suite, or end the sentence with [background]")
		}
	}
	return faults
}

// RequireTraced refuses a contract that could be met while one of its goals is not.
func RequireTraced(contract *claims.Contract) error {
	const most = 10
	traces, err := Traces(contract)
	faults := lo.FlatMap(traces, func(t Trace, _ int) []error { return t.Faults() })
	if len(faults) > most {
		faults = append(faults[:most], fmt.Errorf("and %d more, which `recurve trace` lists", len(faults)-most))
	}
	return errors.Join(append(faults, err)...)
}

// RequireClaim refuses a contract under which there would be nothing to measure.
func RequireClaim(contract *claims.Contract) error {
	if lo.EveryBy(contract.Claims, func(c claims.Claim) bool { return c.Optional }) {
		return fmt.Errorf("the contract has no required claim, so nothing could be measured; add one to %s", claims.SuiteFile("<suite>"))
	}
	return nil
}

// InFile gives a fault in a goal's text the name of its file.
func InFile(name string, err error) error {
	if e, ok := errors.AsType[*admission.Error](err); ok {
		return &claims.Error{File: name, Line: e.Line, Problem: e.Problem, Fix: e.Fix}
	}
	return err
}
