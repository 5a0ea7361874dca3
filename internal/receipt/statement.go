// Package receipt states what a run proved, in a form that another clone can check: an in-toto statement with the
// test-result predicate, in a DSSE envelope if it is signed.
package receipt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/evidence"
	"github.com/recurve-go/recurve/internal/report"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// The types are written out here since in-toto's own need protobuf, which every command would pay for when it starts.
const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://in-toto.io/attestation/test-result/v0.1"
)

// A Result is in-toto's word for how a run ended.
type Result string

// The results.
const (
	Passed Result = "PASSED" // STOP-SUCCESS, and nothing else
	Warned Result = "WARNED" // nothing is left, thanks to a waiver
	Failed Result = "FAILED"
)

// A Statement is what a receipt says.
type Statement struct {
	Type          string     `json:"_type"`
	Subject       []Resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     Predicate  `json:"predicate"`
}

// A Resource is something with a digest.
type Resource struct {
	Name        string            `json:"name"`
	Digest      map[string]string `json:"digest"`
	Annotations *Run              `json:"annotations,omitempty"`
}

// A Predicate lists the claims as tests. Its configuration is the contract, annotated with the run.
type Predicate struct {
	Result        Result     `json:"result"`
	Configuration []Resource `json:"configuration"`
	PassedTests   []string   `json:"passedTests"`
	WarnedTests   []string   `json:"warnedTests"` // waived, excused or optional
	FailedTests   []string   `json:"failedTests"`
}

// A Run is what in-toto has no field for.
type Run struct {
	Format     int                `json:"format"`
	Branch     string             `json:"branch"`
	Base       world.Commit       `json:"base"`
	Verdict    controller.Verdict `json:"verdict"`
	Reason     controller.Reason  `json:"reason"`
	Vector     *controller.Vector `json:"vector,omitempty"`
	Sandbox    string             `json:"sandbox"`
	Waivers    []sense.Waiver     `json:"waivers,omitempty"`
	Exemptions []sense.Exemption  `json:"exemptions,omitempty"`
	Record     int                `json:"record"` // of the evidence log, that ends the run
	Hash       string             `json:"hash"`   // of that record, which vouches for all before it
}

const format = 1

// A Subject is what a statement is about.
type Subject struct {
	Commit   world.Commit `json:"commit"`
	Tree     world.Tree   `json:"tree"`     // as git has it
	Contract string       `json:"contract"` // its digest in that tree
}

func (s Subject) resources() []Resource {
	return []Resource{
		{Name: "commit", Digest: map[string]string{"gitCommit": string(s.Commit)}},
		{Name: "tree", Digest: map[string]string{"gitTree": string(s.Tree)}},
		{Name: claims.Dir, Digest: map[string]string{"sha256": s.Contract}},
	}
}

// About returns the subject of a statement that [New] or [Open] gave.
func (s Statement) About() Subject {
	digest := func(i int, kind string) string { return lo.NthOrEmpty(s.Subject, i).Digest[kind] }
	return Subject{world.Commit(digest(0, "gitCommit")), world.Tree(digest(1, "gitTree")), digest(2, "sha256")}
}

// Run returns the run of such a statement.
func (s Statement) Run() Run {
	return lo.FromPtr(lo.FirstOrEmpty(s.Predicate.Configuration).Annotations)
}

// New states the end of a run. It refuses one that has no end, or whose log is not to be relied on.
func New(r report.Report, about Subject, end evidence.Record) (Statement, error) {
	if alert, distrust := r.Alerts.Distrust(); distrust {
		return Statement{}, errors.New("there can be no receipt. " + alert.Text)
	}
	if r.State != report.Ended {
		return Statement{}, fmt.Errorf("the run on %s has no verdict yet (%s); `recurve status` says what to do", r.Branch, r.State)
	}
	// After a crash, the last measurement on record can be of the commit before.
	measured := lo.Ternary(lo.FromPtr(r.Measured).Commit == about.Commit, r.Claims, nil)
	ids := func(keep func(report.Claim) bool) []string {
		return lo.Uniq(lo.FilterMap(measured, func(c report.Claim, _ int) (string, bool) { return c.ID, keep(c) }))
	}
	p := Predicate{FailedTests: ids(func(c report.Claim) bool { return c.Counts != "" })}
	p.WarnedTests = lo.Without(ids(func(c report.Claim) bool { return c.Status != sense.Green }), p.FailedTests...)
	p.PassedTests = lo.Without(ids(func(c report.Claim) bool { return c.Status == sense.Green }), slices.Concat(p.FailedTests, p.WarnedTests)...)

	nothingLeft := len(measured) > 0 && len(p.FailedTests) == 0 && r.Measured.Rigour == "final" && r.Vector.Zero()
	switch {
	case nothingLeft && r.Verdict == controller.StopSuccess && len(r.Waivers) == 0 && r.Vector.Waived == 0:
		p.Result = Passed
	case nothingLeft && r.Verdict == controller.StopWaived:
		p.Result = Warned
	default:
		p.Result = Failed
	}
	contract := about.resources()[2]
	contract.Annotations = &Run{
		Format: format, Branch: r.Branch, Base: r.Base, Verdict: r.Verdict, Reason: r.Reason, Vector: r.Vector, Sandbox: r.Sandbox, Waivers: r.Waivers,
		Exemptions: lo.FlatMap(r.Commits, func(t report.Turn, _ int) []sense.Exemption { return t.Exempted }), Record: end.Seq, Hash: end.Hash(),
	}
	p.Configuration = []Resource{contract}
	return Statement{statementType, about.resources(), predicateType, p}, nil
}
