package git

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// IDs reads the ids that git has printed.
func IDs[T ~string](words string) []T {
	return lo.Map(strings.Fields(words), func(id string, _ int) T { return T(id) })
}

// MergeBase runs `git merge-base`.
func MergeBase[T ~string](ctx context.Context, g Caller, of []T, flags ...string) (string, error) {
	return g.Line(ctx, nil, slices.Concat([]string{"merge-base"}, flags, lo.Map(of, func(id T, _ int) string { return string(id) }))...)
}

// Independent leaves out the commits that are in the history of others.
func Independent[T ~string](ctx context.Context, g Caller, all []T) ([]T, error) {
	if len(all) < 2 {
		return all, nil
	}
	out, err := MergeBase(ctx, g, all, "--independent")
	return IDs[T](out), err
}
