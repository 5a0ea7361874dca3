package verify

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Headline says how far the work is, for every view. more is empty, or whole sentences.
func (v Verification) Headline() (headline, more string) {
	switch {
	case v.Done && v.Vector.Waived > 0:
		return "done, but for " + text.Count(v.Vector.Waived, "waived claim"), "`recurve waive` lists them."
	case v.Done:
		return "done", "Nothing is open among " + text.Count(v.Claims, "claim") + ", and the frontier is empty."
	case v.Settled():
		return "the lane of " + text.Line(v.Lane.Owner) + " is done", fmt.Sprintf("The whole is not: %s.", v.Vector)
	}
	return "not done", ""
}

// Against says what the work tree was compared with.
func (v Verification) Against() string {
	base := "The base is " + v.Base.Short()
	switch {
	case v.Base == "":
		return "HEAD does not have this contract, so there is no base."
	case v.Switched:
		return base + ", as HEAD has left the branch that the work started on." + lo.Ternary(v.leftTheWork(), " To verify that work, switch back.", "")
	case v.Pinned:
		return base + ", where the work started."
	}
	return base + "."
}

// notice is what the user is told when an agent's turn leaves nothing to fix.
func (v Verification) notice() string {
	const unverified = "recurve: unverified. The checks pass, but "
	switch edited := lo.UniqMap(v.Exempted, func(e sense.Exemption, _ int) string { return e.Path }); {
	case len(edited) > 0:
		return unverified + "only you can accept the changes to " + text.List(edited, 5) + "; review them, and run `recurve approve`."
	case v.Base == "":
		return unverified + noBase + "."
	case v.leftTheWork():
		return unverified + "the agent has left the branch that the work started on, and has changed nothing here; switch back, and run `recurve verify`."
	}
	headline, more := v.Headline()
	return "recurve: " + headline + ". " + more
}
