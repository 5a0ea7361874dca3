package recurve

import (
	"context"
	"errors"
	"fmt"

	"github.com/recurve-go/recurve/world"
)

// unfinished returns, once, the item of the try that a resumed run had carried or had not measured; or nil.
func (r *run) unfinished() *item {
	left := r.left
	if r.left = nil; left == nil || r.mem().Unfinished != left {
		return nil
	}
	it := r.agenda.Find(left.Role, left.Item)
	if it == nil {
		return nil
	}
	r.agenda.Take(it)
	return &item{Item: it, left: left}
}

// bringBack makes a saved edit the turn's candidate. One that no longer applies changes nothing.
func (r *run) bringBack(ctx context.Context, t *turn, ref string) (err error) {
	if t.tree, err = r.World.Restore(ctx, ref, t.from); errors.Is(err, world.ErrConflict) {
		t.tree, t.Notes = t.from, []string{fmt.Sprintf("the edit %s must be made again: %v", ref, err)}
		return nil
	}
	return err
}
