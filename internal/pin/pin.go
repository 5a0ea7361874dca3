// Package pin works out where the work in a user's own checkout started. Commits
// that are made there are the work; those that a pull, a merge or a switch brings in are not.
package pin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

// A Pin is a commit, and the place in HEAD's reflog at which it was HEAD.
type Pin struct {
	Commit world.Commit `json:"commit"`
	Entry  string       `json:"entry,omitempty"`
	Nth    int          `json:"nth,omitempty"` // entries of one second can be alike
	// Approved is what the owner approved before it was committed. The commit that has it becomes the base.
	Approved []world.File `json:"approved,omitempty"`
}

// At pins head, to which the moves have led.
func At(head world.Commit, moves []world.Move) Pin {
	p := Pin{Commit: head}
	if last, ok := lo.Last(moves); ok {
		p.Entry = entry(last)
		p.Nth = lo.CountBy(moves, func(m world.Move) bool { return entry(m) == p.Entry })
	}
	return p
}

func entry(m world.Move) string { return strings.Join([]string{string(m.To), m.When, m.Why}, " ") }

// since is empty if the reflog has lost the pin's entry, which leaves the pin where it is.
func (p Pin) since(moves []world.Move) []world.Move {
	seen := 0
	for i, m := range moves {
		if entry(m) == p.Entry {
			seen++
		}
		if seen > 0 && seen == p.Nth {
			return moves[i+1:]
		}
	}
	return nil
}

// A History answers questions about commits.
type History interface {
	Descends(tip, commit world.Commit) bool
	Has(commit world.Commit, files []world.File) bool
}

// How git words the moves.
var (
	switches = regexp.MustCompile(`^checkout:`)
	rewinds  = regexp.MustCompile(`^(reset:|[^:]*\(abort\))`)
	forwards = regexp.MustCompile(`^((pull|merge).*: Fast-forward|(pull|rebase).* \(start\): checkout )`)
	merges   = regexp.MustCompile(`^(pull|merge|commit \(merge\))`)
)

// Follow returns the commits that together are the base, after the moves.
func (p Pin) Follow(moves []world.Move, history History) []world.Commit {
	base, awaited := []world.Commit{p.Commit}, p.Approved
	// Work stays work when HEAD leaves it and comes back, or merges it.
	visited := map[world.Commit][]world.Commit{p.Commit: base}
	baseOf := func(c world.Commit) []world.Commit { return lo.ValueOr(visited, c, []world.Commit{c}) }
	for _, m := range p.since(moves) {
		switch {
		case rewinds.MatchString(m.Why) && visited[m.To] == nil && slices.ContainsFunc(base, func(tip world.Commit) bool { return history.Descends(tip, m.To) }):
			// To drop the commit that brought a test is to edit that test.
		case switches.MatchString(m.Why) || rewinds.MatchString(m.Why):
			base = baseOf(m.To)
		case forwards.MatchString(m.Why):
			base = lo.Union(base, baseOf(m.To))
		case merges.MatchString(m.Why):
			base = lo.Union(base, lo.FlatMap(lo.Drop(m.Parents, 1), func(c world.Commit, _ int) []world.Commit { return baseOf(c) }))
		}
		if len(awaited) > 0 && history.Has(m.To, awaited) {
			base, awaited = []world.Commit{m.To}, nil
		}
		visited[m.To] = base
	}
	return base
}
