package world

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A Move is one entry of HEAD's reflog.
type Move struct {
	To      Commit
	Parents []Commit
	When    string
	Why     string // such as "commit: Fix it" or "pull: Fast-forward"
}

// Moves lists how HEAD came to be where it is, oldest first. It is empty where git keeps no reflog.
func (r *Repo) Moves(ctx context.Context) ([]Move, error) {
	if r.user.run(ctx, "reflog", "exists", "HEAD") != nil {
		return nil, ctx.Err()
	}
	records, err := r.user.records(ctx, nil, "log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix", "--format=%H %P%x00%gd%x00%gs", "HEAD", "--")
	var moves []Move
	for fields := range slices.Chunk(records, 3) {
		ids := commits(fields[0])
		moves = append(moves, Move{ids[0], ids[1:], fields[1], fields[2]})
	}
	slices.Reverse(moves)
	return moves, err
}

func commits(words string) []Commit {
	return lo.Map(strings.Fields(words), func(id string, _ int) Commit { return Commit(id) })
}

// Branches lists the last commit of each local branch.
func (r *Repo) Branches(ctx context.Context) ([]Commit, error) {
	out, err := r.user.line(ctx, nil, "for-each-ref", "--format=%(objectname)", "refs/heads/")
	return commits(out), err
}
