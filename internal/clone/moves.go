package clone

import (
	"context"
	"slices"

	"github.com/recurve-go/recurve/internal/git"
	"github.com/recurve-go/recurve/world"
)

// A Move is one entry of HEAD's reflog.
type Move struct {
	To      world.Commit
	Parents []world.Commit
	When    string
	Why     string // such as "commit: Fix it" or "pull: Fast-forward"
}

// Moves lists how HEAD came to be where it is, oldest first. It is empty where git keeps no reflog.
func Moves(ctx context.Context, r *world.Repo) ([]Move, error) {
	if user(r).Run(ctx, "reflog", "exists", "HEAD") != nil {
		return nil, ctx.Err()
	}
	records, err := user(r).Records(ctx, nil, "log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix", "--format=%H %P%x00%gd%x00%gs", "HEAD", "--")
	var moves []Move
	for fields := range slices.Chunk(records, 3) {
		ids := git.IDs[world.Commit](fields[0])
		moves = append(moves, Move{ids[0], ids[1:], fields[1], fields[2]})
	}
	slices.Reverse(moves)
	return moves, err
}
