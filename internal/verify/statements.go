package verify

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// An AgentReport is what an agent says that it did. None of it counts; it is only checked.
type AgentReport struct {
	Done   *bool    `json:"done,omitempty"`
	Commit string   `json:"commit,omitempty"` // holds the work
	Tests  []string `json:"tests,omitempty"`  // pass: ids of claims, names of tests, or "all"
}

// allTests stands for every required claim.
const allTests = "all"

// A Statement is one thing that a report says, held against the evidence.
type Statement struct {
	Says      string `json:"says"`
	Supported bool   `json:"supported"`
	Evidence  string `json:"evidence"`
}

// ReadAgentReport parses a report. An unknown field is an error, since it would pass for checked.
func ReadAgentReport(name string, r io.Reader) (*AgentReport, error) {
	var report AgentReport
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&report)
	if err == nil && (decoder.More() || report.Done == nil && report.Commit == "" && len(report.Tests) == 0) {
		err = errors.New("it is not one object with a statement")
	}
	if err != nil {
		return nil, project.Usagef(`%s: %s; write a report as {"done": true, "commit": "1a2b3c4", "tests": ["TestOne", "CLAIM-2"]}, with ["all"] for every test`,
			name, strings.TrimPrefix(err.Error(), "json: "))
	}
	return &report, nil
}

func checkReport(ctx context.Context, p *project.Project, report AgentReport, v Verification) (statements []Statement, err error) {
	if done := report.Done; done != nil {
		evidence := "nothing is left to fix"
		if !v.Settled() {
			evidence = text.Count(len(v.Fixes), "thing") + " to fix, first " + lo.FirstOrEmpty(v.Fixes).String()
		}
		statements = append(statements, Statement{lo.Ternary(*done, "the work is done", "the work is not done"), *done == v.Settled(), evidence})
	}
	if report.Commit != "" {
		s := Statement{Says: "the work is in commit " + report.Commit}
		if s.Evidence, s.Supported, err = holdsTheWork(ctx, p, report.Commit, v); err != nil {
			return nil, err
		}
		statements = append(statements, s)
	}
	for _, name := range report.Tests {
		s := Statement{Says: lo.Ternary(name == allTests, "every check", name) + " passes"}
		s.Evidence, s.Supported = passes(name, v)
		statements = append(statements, s)
	}
	return statements, nil
}

func holdsTheWork(ctx context.Context, p *project.Project, rev string, v Verification) (evidence string, ok bool, err error) {
	commit, err := p.Repo.Resolve(ctx, rev)
	if err != nil {
		return "there is no such commit", false, ctx.Err()
	}
	differ, err := p.ChangedSince(ctx, commit)
	switch {
	case !clone.Holds(ctx, p.Repo, commit):
		return "it is not in the history of HEAD", false, err
	case len(differ) > 0:
		return "the work tree differs from it in " + text.List(differ, 3), false, err
	case v.Base != "" && (v.Pinned || v.Base != p.Repo.Head) && clone.Descends(ctx, p.Repo, v.Base, commit):
		return "it was there before the work started", false, err
	}
	return "it holds the tree that was judged", true, err
}

func passes(name string, v Verification) (evidence string, ok bool) {
	if v.measured == nil {
		return "nothing was measured, since the work crosses the boundary", false
	}
	named := lo.Filter(v.Results(), func(r *sense.Result, _ int) bool {
		if name == allTests {
			return r.Counts != "" || r.Status == sense.Green || r.Status == sense.Waived
		}
		return r.ID == name || r.Claim.ID == name || lo.SomeBy(r.Tests, func(t sense.Test) bool { return t.Name == name || t.Check() == name })
	})
	if r, found := lo.Find(named, func(r *sense.Result) bool { return r.Status != sense.Green }); found {
		return r.String(), false
	}
	if len(named) == 0 {
		return "no claim has that id, or runs a test of that name", false
	}
	return text.Count(len(named), "claim") + " GREEN", true
}
