package world

import "github.com/recurve-go/recurve/internal/system"

// No repository is opened on Windows, so there is no checkout.

func (*Checkout) stamp([]File) error         { return system.Check() }
func (*Checkout) survey(bool) (drift, error) { return drift{}, system.Check() }
