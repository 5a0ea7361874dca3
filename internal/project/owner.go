package project

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/crypto/ssh"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/approval"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// Pin requires every contract of the repository to be signed by the public key
// in a file, and returns its fingerprint. An empty name takes the pin away.
func (p *Project) Pin(name string) (string, error) {
	if err := p.RequireOwner(); err != nil {
		return "", err
	}
	if name == "" {
		return "", p.approvals.Pin(nil)
	}
	key, err := approval.ReadKey(name)
	if err != nil {
		return "", UsageError{err}
	}
	return ssh.FingerprintSHA256(key), errors.Join(p.approvals.Pin(key), p.approvals.RememberKey(name))
}

// Digest returns the line that a signature of the work tree's contract signs.
func (p *Project) Digest(ctx context.Context) (string, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(approval.Message(contract.Files)), nil
}

// ownersKey is the key in the file signer or, with none, the pinned key; or nil.
func (p *Project) ownersKey(signer string) (ssh.PublicKey, error) {
	if signer == "" {
		return p.approvals.Pinned()
	}
	key, err := approval.ReadKey(signer)
	if err != nil {
		return nil, UsageError{err}
	}
	return key, nil
}

// requireSigned holds a contract to the owner's key, if there is one.
func (p *Project) requireSigned(files claims.Files, signer string) error {
	key, err := p.ownersKey(signer)
	if err != nil || key == nil {
		return err
	}
	return approval.Verify(key, files)
}

// Exempt lets one future commit break a rule in one file.
func (p *Project) Exempt(e sense.Exemption) error {
	if err := p.RequireOwner(); err != nil {
		return err
	}
	rules := append([]string{world.RuleBoundary}, fidelity.Rules...)
	switch e.Path = path.Clean(filepath.ToSlash(e.Path)); {
	case !filepath.IsLocal(e.Path) || e.Path == ".":
		return Usagef("%s is no file of the repository; write its path from the root", e.Path)
	case claims.InContract(e.Path):
		return Usagef("no agent may change the contract; edit it yourself, and run `recurve approve`")
	case e.Rule != "" && !slices.Contains(rules, e.Rule):
		return Usagef("%q is no rule; the rules are %s", e.Rule, strings.Join(rules, ", "))
	}
	return p.approvals.ChangeExemptions(func(all []sense.Exemption) []sense.Exemption { return lo.Union(all, []sense.Exemption{e}) })
}

// Exemptions lists those that no commit has used yet.
func (p *Project) Exemptions() ([]sense.Exemption, error) { return p.approvals.Exemptions() }

// Revoke takes exemptions back.
func (p *Project) Revoke(used []sense.Exemption) error {
	return p.approvals.ChangeExemptions(func(all []sense.Exemption) []sense.Exemption { return lo.Without(all, used...) })
}
