package clone

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

// A Trailed is a commit with its trailers, by key.
type Trailed struct {
	Commit   world.Commit
	Trailers map[string]string
}

// WithTrailer lists the commits in the history of another that have a trailer with this key, the oldest first.
func WithTrailer(ctx context.Context, r *world.Repo, from world.Commit, key string) ([]Trailed, error) {
	records, err := user(r).Records(ctx, nil, "log", "-z", "--reverse", "--no-show-signature", "--format=%H%n%(trailers:only,unfold)",
		"--fixed-strings", "--grep="+key+":", "--end-of-options", string(from), "--")
	return lo.FilterMap(records, func(record string, _ int) (Trailed, bool) {
		lines := strings.Split(record, "\n")
		trailers := lo.SliceToMap(lines[1:], func(line string) (string, string) {
			key, value, _ := strings.Cut(line, ": ")
			return key, value
		})
		return Trailed{world.Commit(lines[0]), trailers}, trailers[key] != ""
	}), err
}
