package project

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/frontier"
)

// RankByHand ranks a surface that is given as ID or ID:WEIGHT, rather than read from a repository.
func RankByHand(specs, covered, deferred []string) ([]frontier.Point, error) {
	var points []frontier.Point
	var ids []string
	for _, spec := range specs {
		p := frontier.Point{ID: spec, Weight: 1, Reasons: []string{}, Claims: []string{}}
		if colon := strings.LastIndexByte(spec, ':'); colon >= 0 {
			weight, err := strconv.Atoi(spec[colon+1:])
			if err != nil || weight < 0 {
				return nil, Usagef("the weight in --point %s is not a whole number of 0 or more; write ID or ID:WEIGHT", spec)
			}
			p.ID, p.Weight = spec[:colon], weight
		}
		if p.ID == "" || slices.Contains(ids, p.ID) {
			return nil, Usagef("--point %q has no id of its own; give each point one", spec)
		}
		p.State = frontier.Classify(slices.Contains(covered, p.ID), slices.Contains(deferred, p.ID), true)
		points, ids = append(points, p), append(ids, p.ID)
	}
	if unknown := lo.Without(slices.Concat(covered, deferred), ids...); len(unknown) > 0 {
		return nil, Usagef("%q is not among the points; add it with --point", unknown[0])
	}
	frontier.Rank(points)
	return points, nil
}
