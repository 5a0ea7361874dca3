package sense

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense/gotest"
)

// A Status is the state of one claim.
type Status string

// The statuses.
const (
	Green   Status = "GREEN"
	Red     Status = "RED"
	Broken  Status = "BROKEN"  // it could not be measured
	Waiting Status = "WAITING" // a claim that it needs is not GREEN
	Skipped Status = "SKIPPED"
)

// A Count names the part of the vector that a claim adds to.
type Count string

// The counts. A claim that is met or optional has none.
const (
	CountOpen      Count = "open"
	CountRegressed Count = "regressed"
	CountBroken    Count = "broken"
)

// A Result is one claim's status. A guard with a pattern has one for each test.
type Result struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Reason  string `json:"reason"`
	Counts  Count  `json:"counts,omitempty"`
	Output  string `json:"output,omitempty"`
	SeenRed string `json:"seen_red,omitempty"` // how the check was seen to fail

	Claim  claims.Claim `json:"-"`
	Tests  []Test       `json:"-"`
	Unseen Status       `json:"-"` // of its sealed check, if that ran
	Failed bool         `json:"-"` // the check ran and failed, rather than did not compile
	Flaky  bool         `json:"-"`
	Faulty bool         `json:"-"` // the check itself is wrong, which no work on the target can mend
	Ran    *Execution   `json:"-"` // nil if the result was reused, or the check did not start

	shell   frontier.Trace // of the programs that a shell check built
	changed []string       // the files of the tree that a shell check altered
	took    time.Duration
}

// An Execution is one run of a claim's visible check.
type Execution struct {
	Exit   *int // nil for tests, which share a process
	Took   time.Duration
	Output string
}

// A Test is one top-level test that a claim names.
type Test struct {
	Dir, Name string
	File      string
	Line      int

	body   string
	result gotest.Result
}

// Check is the `test` check for this test alone.
func (t Test) Check() string { return claims.TestCheck(t.Dir, t.Name) }

// Collateral reports whether all that the test needs is to compile: it asserts nothing, or only a helper of it is at fault.
func (t Test) Collateral() bool { return t.result.Collateral }

func (r *Result) ran() bool { return r.Failed || r.Status == Green }

// mustFail reports whether the claim counts only once its check has been seen to fail.
func (r *Result) mustFail() bool { return r.Claim.Kind != claims.Guard }

func (r *Result) set(status Status, reason string) { r.Status, r.Reason = status, reason }

// Expands reports whether a claim stands for one guard for each test that it reaches.
func Expands(c claims.Claim) bool { return c.Kind == claims.Guard && c.Test != "" && !c.Tests.Single() }

// Claims lists a contract's claims, and then a guard for each captured test that no pattern reaches.
func Claims(contract *claims.Contract) []claims.Claim {
	all := slices.Clone(contract.Claims)
	patterns := lo.Filter(all, func(c claims.Claim, _ int) bool { return Expands(c) && !c.Optional })
	for _, capture := range contract.Ledger.Captured {
		guard := capture.Guard()
		if !slices.ContainsFunc(patterns, func(c claims.Claim) bool { return reaches(c, guard.Tests.Dir, guard.Tests.Name) }) {
			all = append(all, guard)
		}
	}
	return all
}

// expand makes the roll: a result, with no status yet, for everything that the contract claims.
func expand(contract *claims.Contract, project *gotest.Project) []*Result {
	all, roll := Claims(contract), rollOf(project)
	named, taken := make([][]Test, len(all)), map[string]bool{}
	for i, claim := range all {
		if claim.Test != "" {
			named[i] = roll.named(claim)
		}
		for _, test := range lo.Ternary(Expands(claim) || claim.Tests.Subtests(), nil, named[i]) {
			taken[test.Check()] = true
		}
	}
	var results []*Result
	for i, claim := range all {
		if !Expands(claim) || len(named[i]) == 0 {
			results = append(results, &Result{ID: claim.ID, Claim: claim, Tests: named[i]})
			continue
		}
		for _, test := range named[i] {
			if !taken[test.Check()] {
				taken[test.Check()] = !claim.Optional
				results = append(results, &Result{ID: path.Join(claim.ID, test.Dir, test.Name), Claim: claim, Tests: []Test{test}})
			}
		}
	}
	return append(results, untested(all, project, roll)...)
}

// untested makes a guard of each package that a pattern reaches and that has no
// test, since `go test` fails if one does not build. It is listed only while it does not.
func untested(all []claims.Claim, project *gotest.Project, r roll) []*Result {
	var results []*Result
	for _, dir := range slices.Sorted(maps.Keys(project.Packages)) {
		claim, ok := lo.Find(all, func(c claims.Claim) bool {
			return Expands(c) && !c.Optional && c.Tests.Name == "" && c.Tests.InPackage(dir)
		})
		if ok && project.Packages[dir].Matched && len(r[dir]) == 0 {
			results = append(results, &Result{ID: path.Join(claim.ID, dir, gotest.Builds), Claim: claim, Tests: []Test{{Dir: dir, Name: gotest.Builds}}})
		}
	}
	return results
}

// OnlyBuilds reports whether the result stands for a package without tests.
func (r *Result) OnlyBuilds() bool { return len(r.Tests) == 1 && r.Tests[0].Name == gotest.Builds }

func reaches(c claims.Claim, dir, test string) bool {
	return c.Test != "" && c.Tests.InPackage(dir) && c.Tests.Reaches(test)
}

// A roll is every test of a tree, by package folder.
type roll map[string][]Test

func rollOf(project *gotest.Project) roll {
	r := roll{}
	for dir, pkg := range project.Packages {
		for _, t := range lo.Ternary(pkg.Matched, project.Tests(pkg), nil) {
			r[dir] = append(r[dir], Test{Dir: dir, Name: t.Name(), File: t.File.Path, Line: t.Start.Line, body: t.Body})
		}
	}
	return r
}

func (r roll) named(c claims.Claim) []Test {
	dirs := []string{c.Tests.Dir}
	if c.Tests.Below {
		dirs = slices.Sorted(maps.Keys(r))
	}
	return lo.FlatMap(dirs, func(dir string, _ int) []Test {
		return lo.Filter(r[dir], func(t Test, _ int) bool { return reaches(c, dir, t.Name) })
	})
}

// IDs lists the ids of results.
func IDs(results []*Result) []string {
	return lo.Map(results, func(r *Result, _ int) string { return r.ID })
}

// ByID indexes a measurement's results. It accepts nil.
func (m *Measurement) ByID() map[string]*Result {
	if m == nil {
		return nil
	}
	return lo.KeyBy(m.Results, func(r *Result) string { return r.ID })
}
