package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
)

// SinceApproval compares a contract with the approved one. first means that there is none.
func (p *Project) SinceApproval(contract *claims.Contract) (changes []claims.Change, first bool, err error) {
	approved, err := p.Approvals.Find(contract.Files.Digest())
	if err != nil || approved == nil {
		return []claims.Change{}, true, err
	}
	old, err := p.Parsed.Load(approved.Files)
	if err != nil { // another release approved it, and the owner must still be able to approve its correction
		return []claims.Change{{What: "the approved contract cannot be compared: " + err.Error(), Weakens: true}}, false, nil
	}
	changes = claims.Diff(old, contract)
	if len(changes) == 0 && approved.Digest != contract.Files.Digest() {
		changes = []claims.Change{{What: "comments, layout or lapsed deferrals differ"}}
	}
	return append([]claims.Change{}, changes...), false, nil
}

// Approved is false for a first contract, and an error for one that differs from the approved.
func (p *Project) Approved(contract *claims.Contract) (bool, error) {
	changes, first, err := p.SinceApproval(contract)
	if len(changes) > 0 {
		whats := lo.Map(changes, func(c claims.Change, _ int) string { return c.What })
		err = fmt.Errorf("the contract has changed since it was approved (%s); review it with `recurve approve`", text.List(whats, 2))
	}
	return !first, err
}

// OwnersKey is the key in the file signer or, with none, the pinned key; or nil.
func (p *Project) OwnersKey(signer string) (ssh.PublicKey, error) {
	if signer == "" {
		return p.Approvals.Pinned()
	}
	key, err := approval.ReadKey(signer)
	if err != nil {
		return nil, Usagef("%w", err)
	}
	return key, nil
}

// RequireSigned holds a contract to the owner's key, if there is one.
func (p *Project) RequireSigned(files claims.Files, signer string) error {
	key, err := p.OwnersKey(signer)
	if err != nil || key == nil {
		return err
	}
	return approval.Verify(key, files)
}

// Digest returns the line that a signature of the work tree's contract signs.
func (p *Project) Digest(ctx context.Context) (string, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(approval.Message(contract.Files)), nil
}

// Exemptions lists those that no commit has used yet.
func (p *Project) Exemptions() ([]sense.Exemption, error) { return p.Approvals.Exemptions() }

// Waivers lists the claims that the owner has said do not apply.
func (p *Project) Waivers() ([]sense.Waiver, error) { return p.Approvals.Waivers() }

// RequireOwner refuses a process that a run has started. In the sandbox that only explains what could not work anyway.
func (p *Project) RequireOwner() error {
	inJob := slices.ContainsFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "RECURVE_ROLE=") || strings.HasPrefix(pair, "RECURVE_JOB_")
	})
	if inJob || strings.HasPrefix(p.Repo.Root, filepath.Dir(p.Repo.Cache)+string(os.PathSeparator)) {
		return errors.New("only the owner can do this, and this is an agent's or a check's process; an agent that cannot go on says that it is blocked")
	}
	return nil
}
