package pin

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/clone"
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/world"
)

// How git words the moves. A step of a rebase is named in brackets, and what follows may be a commit's subject.
var (
	switches = lazy.Regexp(`^checkout:`)
	rewinds  = lazy.Regexp(`^(reset:|branch: Reset to |[^:]*\(abort\))`)
	forwards = lazy.Regexp(`^((pull|merge)[^(]*: Fast-forward|(pull|rebase)[^(]* \(start\): checkout )`)
	merges   = lazy.Regexp(`^(pull|merge|commit \(merge\))`)
)

// A Trail is where HEAD has been since a pin, and the base at each of those commits.
type Trail struct {
	repo    *world.Repo
	origin  world.Commit
	moves   []clone.Move
	now     base
	visited map[world.Commit]base // work stays work when HEAD leaves it and comes back, or merges it
	done    bool                  // no item is held, and only the work on other branches is left
}

// Follow walks HEAD's reflog from the pin. Where that has lost the pin's entry, the base stays, but for a mark.
func (p Pin) Follow(ctx context.Context, repo *world.Repo) (*Trail, error) {
	moves, err := clone.Moves(ctx, repo)
	if err != nil {
		return nil, err
	}
	t := &Trail{repo: repo, origin: p.Commit, moves: moves, visited: map[world.Commit]base{}}
	at := -1
	for i, mark := range append([]Mark{{Place: p.Place}}, p.Marks...) {
		next := mark.after(moves)
		if at > 0 && next >= at {
			if err := t.walk(ctx, moves[at:next]); err != nil {
				return nil, err
			}
		}
		at = next
		if err := t.accept(ctx, mark, i+1); err != nil {
			return nil, err
		}
	}
	return t, t.walk(ctx, lo.Ternary(at > 0, moves[at:], nil))
}

func (t *Trail) accept(ctx context.Context, mark Mark, nth int) error {
	anchor := &tip{commit: mark.Commit, approved: mark.Files, nth: nth}
	t.done, t.now = mark.Done, base{tips: []*tip{anchor}, anchor: anchor, free: mark.Done}
	t.visited[mark.Commit] = t.now
	for commit, b := range t.visited {
		b.free = false
		if mark.Done {
			start, err := t.join(ctx, b)
			if b.free = start == commit; err != nil {
				return err
			}
		}
		t.visited[commit] = b
	}
	return nil
}

func (t *Trail) walk(ctx context.Context, moves []clone.Move) (err error) {
	for _, m := range moves {
		var incoming []world.Commit
		switch {
		case rewinds().MatchString(m.Why) && !t.now.free:
			if t.now, err = t.rewound(ctx, m.To); err != nil {
				return err
			}
		case switches().MatchString(m.Why) || rewinds().MatchString(m.Why):
			if t.now, err = t.baseAt(ctx, m.To); err != nil {
				return err
			}
		case forwards().MatchString(m.Why):
			incoming = []world.Commit{m.To}
		case merges().MatchString(m.Why):
			incoming = lo.Drop(m.Parents, 1)
		}
		for _, commit := range incoming {
			theirs, err := t.baseAt(ctx, commit)
			if err != nil {
				return err
			}
			t.now = base{lo.Union(t.now.tips, theirs.tips), t.now.anchor, t.now.away && theirs.away, t.now.free && theirs.free}
		}
		if t.now.free {
			t.now.tips, t.now.anchor = []*tip{{commit: m.To}}, nil
		}
		t.visited[m.To] = t.now
	}
	return nil
}

// rewound is the base after a reset. That can undo a merge, but to drop the commit that brought or approved a test is to edit that test.
func (t *Trail) rewound(ctx context.Context, to world.Commit) (base, error) {
	kept := lo.Ternary(lo.HasKey(t.visited, to), lo.Compact([]*tip{t.now.anchor}), t.now.tips)
	if slices.ContainsFunc(kept, func(tip *tip) bool { return tip.commit != to && clone.Descends(ctx, t.repo, tip.commit, to) }) {
		return t.now, nil
	}
	b, err := t.baseAt(ctx, to)
	if lo.FromPtr(b.anchor).nth < lo.FromPtr(t.now.anchor).nth {
		b = base{tips: lo.Union(b.tips, []*tip{t.now.anchor}), anchor: t.now.anchor, away: t.now.away}
	}
	return b, err
}

func (t *Trail) baseAt(ctx context.Context, commit world.Commit) (base, error) {
	if known, ok := t.visited[commit]; ok {
		return known, nil
	}
	below, err := clone.Latest(ctx, t.repo, commit, t.origin, lo.Keys(t.visited))
	less := lo.OmitBy(lo.PickByKeys(t.visited, below), func(_ world.Commit, b base) bool { return b.free })
	return base{tips: []*tip{{commit: commit, less: less}}, away: true, free: t.done && len(less) == 0}, err
}

// BaseOf is where the work that led to a commit started. If that is no work, it is the commit itself.
func (t *Trail) BaseOf(ctx context.Context, commit world.Commit) (world.Commit, error) {
	if commit == t.repo.Head || !lo.HasKey(t.visited, commit) && clone.Holds(ctx, t.repo, commit) {
		return t.Base(ctx)
	}
	b, err := t.baseAt(ctx, commit)
	if err != nil {
		return "", err
	}
	return t.join(ctx, b)
}

// Away reports whether a switch has led HEAD off the branch that the work started on.
func (t *Trail) Away() bool { return t.now.away }

// Elsewhere reports whether a branch holds work that HEAD lacks.
func (t *Trail) Elsewhere(ctx context.Context) (bool, error) {
	branches, err := clone.Branches(ctx, t.repo)
	for _, branch := range branches {
		if b, ok := t.visited[branch]; ok && !clone.Holds(ctx, t.repo, branch) {
			if start, err := t.join(ctx, b); err != nil || start != branch {
				return true, err
			}
		}
	}
	return false, err
}
