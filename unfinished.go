package recurve

import (
	"context"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/world"
)

// unfinished returns, once, the item of the try that a resumed run had carried or had not measured; or nil.
func (r *run) unfinished() *item {
	left := r.left
	if r.left = nil; left == nil || r.mem().Unfinished != left {
		return nil
	}
	it, ok := lo.Find(r.agenda.items, func(it *item) bool { return it.role == left.Role && it.name == left.Item })
	if ok {
		it.left, r.agenda.recent[it.key] = left, true
	}
	return it
}

// bringBack makes a saved edit the turn's candidate. One that no longer applies changes nothing.
func (r *run) bringBack(ctx context.Context, t *turn, ref string) (err error) {
	if t.tree, err = r.World.Restore(ctx, ref, t.from); errors.Is(err, world.ErrConflict) {
		t.tree, t.Notes = t.from, []string{fmt.Sprintf("the edit %s must be made again: %v", ref, err)}
		return nil
	}
	return err
}
