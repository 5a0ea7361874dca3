package claims

import (
	"github.com/recurve-go/recurve/internal/lazy"
	"github.com/recurve-go/recurve/internal/text"
)

var remoteBranch = lazy.Regexp(`^\w[\w.-]*/[^\s~^:?*\[\\]+$`)

// byPush checks that the work is committed, and is on a remote's branch.
var byPush = &checkKind{
	key:     "pushed",
	owners:  true,
	written: func(c Claim) string { return c.Pushed },
	validate: func(d *declared, _ Files) {
		d.require(remoteBranch().MatchString(d.Pushed), "pushed", text.Quote(d.Pushed)+" names no branch of a remote", "write it as in origin/main")
		d.validateOwners("pushed")
	},
}

// byHand leaves a claim to the owner's word.
var byHand = &checkKind{
	key:      "manual",
	owners:   true,
	written:  func(c Claim) string { return c.Manual },
	validate: func(d *declared, _ Files) { d.validateOwners("manual") },
}

func (d *declared) validateOwners(key string) {
	d.noTraps(key)
	d.require(d.Kind != Never, "kind", "a "+key+" check can be no counterexample", "make it a goal")
	d.require(d.Sealed == Sealed{}, "sealed", "a "+key+" check can have no sealed check", "give that a claim of its own")
}
