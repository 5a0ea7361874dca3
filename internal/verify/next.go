package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/actor"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/internal/agenda"
	"github.com/recurve-go/recurve/internal/pin"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/world"
)

// An Assignment is the next thing to do in the user's own checkout.
type Assignment struct {
	Item   string             `json:"item"` // empty if there is nothing that an agent can do
	Brief  string             `json:"brief"`
	Done   bool               `json:"done"`
	Lane   *Lane              `json:"lane,omitempty"`
	Base   world.Commit       `json:"base,omitempty"`
	Vector *controller.Vector `json:"vector,omitempty"`
	Fixes  []Fix              `json:"fixes"`
}

// NeedsOwner reports whether work is left, and none of it is for an agent.
func (a Assignment) NeedsOwner() bool { return a.Item == "" && len(a.Fixes) > 0 }

// Next hands out one item, from the claims of owner if that is not empty. It pins
// the base, so that [Work] judges the work against where it started.
func Next(ctx context.Context, p *project.Project, owner string) (Assignment, error) {
	v, err := Work(ctx, p, Options{Owner: owner, quick: true})
	if err != nil {
		return Assignment{}, err
	}
	if v.Base == "" {
		return Assignment{}, errors.New(noBase)
	}
	a := Assignment{Done: v.Done, Lane: v.Lane, Base: v.Base, Vector: v.Vector, Fixes: v.Fixes}
	if a.Item, a.Brief, err = assign(ctx, v); err != nil || a.Item == "" {
		return a, err
	}
	d, err := pin.ReadDesk(p.Repo)
	if err != nil {
		return a, err
	}
	pinned, err := d.Hold(ctx, p.Repo)
	if err != nil {
		return a, err
	}
	return a, pin.ChangeDesk(p.Repo, func(d *pin.Desk) {
		d.Pin, d.Items[owner], d.Lane = &pinned, a.Item, owner
		d.Taken++
	})
}

func assign(ctx context.Context, v Verification) (item, brief string, err error) {
	list := strings.Join(lo.Map(v.Fixes, func(f Fix, _ int) string { return "- " + f.String() + "\n" }), "")
	switch {
	case v.Done:
		return "", "Nothing is left to do.\n", nil
	case v.Settled():
		return "", fmt.Sprintf("Nothing is left in the lane of %s. Other lanes are open.\n", text.Line(v.Lane.Owner)), nil
	case len(v.Crossings) > 0:
		return world.RuleBoundary, "Nothing is measured while these changes stand:\n\n" + list + "\n" + Undo + "\n" + WayOut + "\n", nil
	}
	turn, ok, err := agenda.Assign(ctx, v.measured, v.Unmet, v.Frontier)
	if !ok {
		return "", "What is left needs the owner, or waits for another claim:\n\n" + list, err
	}
	return turn.Item, turn.Prompt, err
}

const noBase = "the contract is neither approved nor committed, so there is no base to compare the checks with; the owner runs `recurve approve`"

// WayOut tells an agent how to say that it is blocked.
const WayOut = "If the work cannot be done without that, stop, and end your reply with one line in this form, in your own words:\n" + actor.BlockedExample

// Undo says what to do about crossings. It is read by agents, which must not throw the owner's edits away.
const Undo = "Undo those that are your own. If one is the owner's, or is needed, leave it: the owner accepts it with `recurve approve`."
