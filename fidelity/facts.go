package fidelity

import (
	"slices"
	"time"

	"github.com/samber/lo"
)

// Facts is what a language's reader found in one version of a file.
type Facts struct {
	Error     string // why it does not parse
	Test      bool   // it holds tests, or serves only them
	Generated bool

	// What tells added tests from changed ones.
	Header  string // what must stay the same
	Imports []string
	Parts   []Part
	Binds   []string // the names that it defines or imports, once for each time; empty where a compiler refuses a clash
	Uses    []string // the names that it takes from outside its functions

	// Defines are the names that it gives to an import of everything, less those that it imports under their own.
	Defines []string

	// Examples are hashes of the tests that live in its comments, such as doctests.
	Examples []string

	// For the scan, which reads Go itself.
	Suspects []Finding
	Literals []string // only those that two files would not share by chance
	Demands  map[string]Demand
}

// A Part is a top-level declaration or statement, or a member of a class or a suite.
type Part struct {
	Name   string
	Owner  string // the name of the part that holds it
	Hash   string
	Around bool // it would run around its owner's tests, or change what they mean
}

// A Demand is how much one function of a test file asks for.
type Demand struct {
	Line       int
	Assertions int
	Skips      []int // their lines
	Longest    time.Duration
	LongestAt  int
}

// BeyondAnOffer says how a revision of a test file does more than add tests, or "" if it does not.
func (r Revision) BeyondAnOffer() string {
	now, was := lo.FromPtr(r.Now), lo.FromPtr(r.Was)
	if r.Old != nil && (r.Now == nil || now.Error != "" || was.Error != "" || now.Header != was.Header || !lo.Every(now.Imports, was.Imports)) {
		return "it holds tests, and only new tests may be added to it"
	}
	hashes := func(f Facts) []string { return lo.Map(f.Parts, func(p Part, _ int) string { return p.Hash }) }
	old, kept := lo.Keyify(hashes(was)), lo.Keyify(hashes(now))
	if lost, ok := lo.Find(was.Parts, func(p Part) bool { return !lo.HasKey(kept, p.Hash) }); ok {
		return "it changes or removes " + lost.Name + ", and only new tests may be added"
	}
	if !slices.Equal(hashes(was), lo.Filter(hashes(now), func(h string, _ int) bool { return lo.HasKey(old, h) })) {
		return "it reorders existing tests"
	}
	for _, p := range now.Parts {
		if !lo.HasKey(old, p.Hash) && p.Around && (p.Owner == "" || slices.ContainsFunc(was.Parts, func(owner Part) bool { return owner.Name == p.Owner })) {
			return "it adds " + p.Name + ", which would run around the existing tests"
		}
	}
	before, after := lo.CountValues(was.Binds), lo.CountValues(now.Binds)
	for _, name := range now.Binds {
		if after[name] > before[name] && (before[name] > 0 || slices.Contains(was.Uses, name)) {
			return "it redefines " + name + ", which the existing tests rely on"
		}
	}
	return ""
}
