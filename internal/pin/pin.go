// Package pin works out where the work in a user's own checkout started. Commits
// that are made there are the work; those that a pull, a merge or a switch brings in are not.
package pin

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/world"
)

// A Place is a commit, and the entry of HEAD's reflog at which it was HEAD.
type Place struct {
	Commit world.Commit `json:"commit"`
	Entry  string       `json:"entry,omitempty"`
	Nth    int          `json:"nth,omitempty"` // entries of one second can be alike
}

// A Pin is the place at which the work started, and the later ones at which all before was accepted.
type Pin struct {
	Place
	Marks []Mark `json:"marks,omitempty"`
}

// A Mark accepts HEAD: the owner has approved it, or it was found done.
type Mark struct {
	Place
	Files []world.File `json:"files,omitempty"` // approved with it, and not yet committed
	Done  bool         `json:"done,omitempty"`  // the commits that follow it are the owner's
}

// With returns the pin with one more mark.
func (p Pin) With(m Mark) Pin { return Pin{p.Place, append(slices.Clip(p.Marks), m)} }

// Holds reports whether a commit at HEAD would be work. A pin that is kept for another branch does not hold. It accepts nil.
func (p *Pin) Holds(ctx context.Context, repo *world.Repo) (bool, error) {
	if p == nil || !lo.SomeBy(p.Marks, func(m Mark) bool { return m.Done }) {
		return p != nil, nil
	}
	t, err := p.Follow(ctx, repo)
	return err == nil && !t.now.free, err
}

// Here is the place of HEAD.
func Here(ctx context.Context, repo *world.Repo) (Place, error) {
	moves, err := clone.Moves(ctx, repo)
	p := Place{Commit: repo.Head}
	if last, ok := lo.Last(moves); ok {
		p.Entry = entry(last)
		p.Nth = lo.CountBy(moves, func(m clone.Move) bool { return entry(m) == p.Entry })
	}
	return p, err
}

func entry(m clone.Move) string { return strings.Join([]string{string(m.To), m.When, m.Why}, " ") }

// after counts the moves that led to the place. It is 0 if the reflog has lost its entry.
func (p Place) after(moves []clone.Move) int {
	seen := 0
	return 1 + slices.IndexFunc(moves, func(m clone.Move) bool {
		seen += lo.Ternary(entry(m) == p.Entry, 1, 0)
		return seen > 0 && seen == p.Nth
	})
}
