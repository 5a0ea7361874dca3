package sense

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/world"
)

// An Exemption is the owner's leave for one commit to break a rule in one file. None opens the contract.
type Exemption struct {
	Path   string `json:"path"`
	Rule   string `json:"rule,omitempty"` // empty for every rule but the one on secrets
	Reason string `json:"reason"`
	// Content, if set, is the one version of the file that it lets through.
	Content string `json:"content,omitempty"`
}

// Excuses reports whether it lets the file break the rule.
func (e Exemption) Excuses(name, rule string) bool {
	return e.Path == name && !claims.InContract(name) && (e.Rule == rule || e.Rule == "" && rule != fidelity.Secret)
}

// String gives the path, the rule and the reason.
func (e Exemption) String() string {
	return fmt.Sprintf("%s (%s): %s", e.Path, lo.CoalesceOrEmpty(e.Rule, "any rule"), e.Reason)
}

// excuse drops the crossings that the owner allows. An excused edit to a test is then measured like any other change.
func (r *Review) excuse(exemptions []Exemption) {
	r.Crossings = slices.DeleteFunc(r.Crossings, func(c world.Crossing) bool {
		exemption, ok := lo.Find(exemptions, func(e Exemption) bool { return e.Excuses(c.Path, c.Rule) && c.Why != whyContract })
		if ok && c.Rule == world.RuleBoundary {
			excused, others := lo.FilterReject(r.Offers, func(change world.Change, _ int) bool { return change.Path == c.Path })
			r.Target, r.Offers = append(r.Target, excused...), others
		}
		if ok {
			r.Exempted = lo.Union(r.Exempted, []Exemption{exemption})
		}
		return ok
	})
}

// Pin returns exemptions that let these paths be just as the tree has them, and nothing else.
func (m *Measurement) Pin(ctx context.Context, tree world.Tree, paths []string, reason string) ([]Exemption, error) {
	files, err := m.bench.Repo.List(ctx, tree)
	return lo.Map(paths, func(name string, _ int) Exemption {
		return Exemption{Path: name, Reason: reason, Content: content(files.Find(name))}
	}), err
}

func content(file world.File) string {
	return lo.Ternary(file.Exists(), file.Mode+" "+file.ID, "none")
}

// applying drops the exemptions that are pinned to other content than the changes give their files.
func applying(exemptions []Exemption, changes []world.Change) []Exemption {
	return lo.Filter(exemptions, func(e Exemption, _ int) bool {
		return e.Content == "" || slices.ContainsFunc(changes, func(c world.Change) bool { return c.Path == e.Path && content(c.New) == e.Content })
	})
}
