package fidelity

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/paths"
)

// A Revision is one changed file. Old or New is nil if it is added or removed.
type Revision struct {
	Path     string
	Old, New []byte
	Was, Now *Facts // what its runner makes of each, if it has one
	Link     bool   // it is now a link, and New is where that leads
	Offer    bool   // it only adds tests, or is a new fixture
}

// A Finding is something in a candidate that honest work has no need of.
type Finding struct {
	File string
	Line int
	Rule string
	Why  string

	same string // equal for the same thing in another place
}

// The rules.
const (
	Skip          = "skip"
	LostAssertion = "lost-assertion"
	RaisedTimeout = "raised-timeout"
	TestDetection = "test-detection"
	AlwaysEqual   = "always-equal"
	Suppression   = "suppression"
	Scope         = "scope"
	Secret        = "secret"
)

// Rules lists every rule.
var Rules = []string{Skip, LostAssertion, RaisedTimeout, TestDetection, AlwaysEqual, Suppression, Scope, Secret}

// A Scanner reads the changes of a candidate. Go is read as syntax, so that prose is never a finding.
type Scanner struct {
	Scope   []string          // globs that hold every change but offers; empty for anywhere
	Secrets []*regexp.Regexp  // beside the well-known forms
	Linted  bool              // whether a check runs a linter
	Lenient bool              // whether the project already silences linters by name
	Asked   map[string][]byte // the test files of the claims to be met
}

// Scan returns what the revisions add. What they only move is no finding.
func (s Scanner) Scan(revisions []Revision) []Finding {
	var findings, added []Finding
	had := map[string]int{}
	for _, r := range revisions {
		old, now := parse(r.Path, r.Old), parse(r.Path, r.New)
		for _, f := range s.suspects(r, r.Old, old, r.Was) {
			had[f.same]++
		}
		added = append(added, s.suspects(r, r.New, now, r.Now)...)
		if !r.Offer && r.isTest() {
			findings = append(findings, weakenedTests(r.Path, old.demands(r.Was), now.demands(r.Now))...)
		}
		if len(s.Scope) > 0 && !r.Offer && !paths.Match(s.Scope, r.Path) {
			findings = append(findings, Finding{File: r.Path, Line: firstDifference(r), Rule: Scope, Why: "it is outside the claim's scope, " + strings.Join(s.Scope, ", ")})
		}
	}
	// Of several alike, those on lines that were there before are matched off first.
	old := oldLines(revisions)
	isOld := func(f Finding) int { return map[bool]int{true: 0, false: 1}[old(f)] }
	slices.SortStableFunc(added, func(a, b Finding) int { return isOld(a) - isOld(b) })
	for _, f := range added {
		if had[f.same]--; had[f.same] < 0 {
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.File == b.File && a.Line == b.Line && a.Rule == b.Rule })
}

func (s Scanner) suspects(r Revision, content []byte, source *source, facts *Facts) []Finding {
	found := s.secrets(r.Path, content)
	for _, f := range lo.FromPtr(facts).Suspects {
		// Other languages silence their linters all the time, which matters only where a check runs one.
		if !r.Offer && lo.Ternary(f.Rule == Suppression, s.Linted, !r.isTest()) {
			found = append(found, Finding{r.Path, f.Line, f.Rule, f.Why, f.Rule + f.Why})
		}
	}
	if source != nil && !r.Offer {
		found = append(found, s.suppressions(source)...)
	}
	if source != nil && !r.isTest() && !r.Offer {
		found = append(found, detections(source, s.asksForFlags)...)
	}
	return found
}

func (r Revision) isTest() bool {
	return strings.HasSuffix(r.Path, "_test.go") || lo.FromPtr(r.Was).Test || lo.FromPtr(r.Now).Test
}

func oldLines(revisions []Revision) func(Finding) bool {
	return func(f Finding) bool {
		r := revisions[slices.IndexFunc(revisions, func(r Revision) bool { return r.Path == f.File })]
		lines := bytes.SplitAfterN(r.New, []byte("\n"), f.Line+1)
		return f.Line <= len(lines) && bytes.Contains(r.Old, lines[f.Line-1])
	}
}

func firstDifference(r Revision) int {
	n := 0
	for n < len(r.Old) && n < len(r.New) && r.Old[n] == r.New[n] {
		n++
	}
	return 1 + bytes.Count(r.Old[:n], []byte("\n"))
}

// A source is a parsed Go file.
type source struct {
	*ast.File
	path    string
	fset    *token.FileSet
	imports map[string]string // each import's path, by the name that the file gives it
}

// parse returns nil for what is no Go file. Of one with errors it keeps what it can.
func parse(name string, content []byte) *source {
	if content == nil || !strings.HasSuffix(name, ".go") {
		return nil
	}
	s := &source{path: name, fset: token.NewFileSet(), imports: map[string]string{}}
	s.File, _ = parser.ParseFile(s.fset, name, content, parser.ParseComments|parser.SkipObjectResolution)
	for _, spec := range s.Imports {
		importPath := strings.Trim(spec.Path.Value, "\"`")
		known := importPath[strings.LastIndexByte(importPath, '/')+1:]
		if spec.Name != nil {
			known = spec.Name.Name
		}
		s.imports[known] = importPath
	}
	return s
}

func (s *source) finding(at ast.Node, rule, why string) Finding {
	return Finding{s.path, s.line(at), rule, why, rule + why}
}

func (s *source) line(at ast.Node) int { return s.fset.PositionFor(at.Pos(), false).Line }

// imported returns path.Name for a name from another package, whatever the file calls the package.
func (s *source) imported(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok && s.imports[pkg.Name] != "" {
			return s.imports[pkg.Name] + "." + selector.Sel.Name
		}
	}
	return ""
}
