package world

import (
	"context"
	"strings"

	"github.com/samber/lo"
)

// A Trailed is a commit with its trailers, by key.
type Trailed struct {
	Commit   Commit
	Trailers map[string]string
}

// WithTrailer lists the commits in the history of another that have a trailer with this key, the oldest first.
func (r *Repo) WithTrailer(ctx context.Context, from Commit, key string) ([]Trailed, error) {
	records, err := r.user.records(ctx, nil, "log", "-z", "--reverse", "--no-show-signature", "--format=%H%n%(trailers:only,unfold)",
		"--fixed-strings", "--grep="+key+":", "--end-of-options", string(from), "--")
	return lo.FilterMap(records, func(record string, _ int) (Trailed, bool) {
		lines := strings.Split(record, "\n")
		trailers := lo.SliceToMap(lines[1:], func(line string) (string, string) {
			key, value, _ := strings.Cut(line, ": ")
			return key, value
		})
		return Trailed{Commit(lines[0]), trailers}, trailers[key] != ""
	}), err
}
