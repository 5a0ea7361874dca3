package owner

import (
	"context"

	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// Confirm records the owner's word on a `manual` claim, for its inputs as the work tree has them.
func Confirm(ctx context.Context, p *project.Project, word sense.Word) error {
	if err := p.RequireOwner(); err != nil {
		return err
	}
	claim, err := findClaim(ctx, p, word.Claim)
	if err != nil {
		return err
	}
	if claim.Manual == "" {
		return project.Usagef("%s is measured, so no word can settle it; `recurve waive` says that a claim does not apply", word.Claim)
	}
	contract, err := p.Contract(ctx)
	if err != nil {
		return err
	}
	if word, err = p.Sensor.About(ctx, p.Request(contract), claim, word); err != nil {
		return err
	}
	return give(p, word)
}

func give(p *project.Project, word sense.Word) error {
	if word.Reason = text.Line(word.Reason); !word.Holds && word.Reason == "" {
		return project.Usagef("say what is wrong with %s, since that is what the agent is told", word.Claim)
	}
	return p.Approvals.AddWord(word)
}
