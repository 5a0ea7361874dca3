package ci

import (
	"encoding/xml"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Line    int        `xml:"line,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit has a case for each claim, and a failing one for every other problem. What could not be measured is an error.
func (o Outcome) JUnit() []byte {
	const claimClass = "recurve.claim"
	suite, failed := junitSuite{Name: "recurve"}, map[string]bool{}
	results := lo.KeyBy(o.Results(), func(r *sense.Result) string { return r.ID })
	for _, f := range o.problems() {
		r := results[f.ID]
		c := junitCase{Name: text.Line(lo.CoalesceOrEmpty(f.ID, f.Place())), Class: lo.Ternary(r != nil, claimClass, "recurve."+f.Rule), File: f.File, Line: f.Line}
		if note := (&junitNote{f.What, f.Rule, f.Output}); f.Rule == unverified || r != nil && r.Status == sense.Broken {
			c.Error = note
			suite.Errors++
		} else {
			c.Failure = note
			suite.Failures++
		}
		suite.Cases, failed[f.ID] = append(suite.Cases, c), true
	}
	for _, r := range lo.Reject(o.Results(), func(r *sense.Result, _ int) bool { return failed[r.ID] }) {
		c := junitCase{Name: text.Line(r.ID), Class: claimClass, File: r.Claim.File, Line: r.Claim.Line}
		if r.Status != sense.Green {
			c.Skipped = &junitNote{Message: string(r.Status) + ", which does not count here"}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	return []byte(xml.Header + string(lo.Must(xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  "))) + "\n")
}
