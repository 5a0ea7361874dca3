package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
)

// order checks ids and needs across all suites, and puts each claim after those that it needs.
func order(all []declared) ([]Claim, error) {
	byID := map[string]*declared{}
	for i := range all {
		d := &all[i]
		// Ids that differ only in case would be taken for one by any reader.
		if first, ok := byID[strings.ToLower(d.ID)]; ok {
			return nil, d.fault("id", fmt.Sprintf("duplicate id %s, first used at %s:%d", text.Quote(d.ID), first.File, first.Line), "give each claim its own id")
		}
		byID[strings.ToLower(d.ID)] = d
	}

	var sorted []Claim
	var trail []string
	done, onTrail := map[string]bool{}, map[string]bool{}
	var visit func(d *declared) error
	visit = func(d *declared) error {
		if done[d.ID] {
			return nil
		}
		trail, onTrail[d.ID] = append(trail, d.ID), true
		for _, id := range d.Needs {
			need := byID[strings.ToLower(id)]
			switch {
			case need == nil || need.ID != id:
				ids := lo.Map(all, func(d declared, _ int) string { return d.ID })
				return d.fault("needs", "no claim has the id "+text.Quote(id), suggest(id, ids, "name a claim of any suite"))
			case need.Optional && !d.Optional:
				return d.fault("needs", fmt.Sprintf("the required claim %s needs the optional %s", d.ID, id), "make both required, or both optional")
			case onTrail[id]:
				cycle := strings.Join(trail[slices.Index(trail, id):], " -> ") + " -> " + id
				return d.fault("needs", "needs form a cycle: "+cycle, "remove one of these needs")
			}
			if err := visit(need); err != nil {
				return err
			}
		}
		trail, onTrail[d.ID], done[d.ID] = trail[:len(trail)-1], false, true
		sorted = append(sorted, d.Claim)
		return nil
	}
	for i := range all {
		if err := visit(&all[i]); err != nil {
			return nil, err
		}
	}
	return sorted, nil
}

func (d *declared) fault(key, problem, fix string) error {
	return &Error{d.File, d.doc.line(d.place.then(key)), problem, fix}
}
