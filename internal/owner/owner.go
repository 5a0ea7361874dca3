// Package owner takes the decisions that only the owner may make: answers, waivers, exemptions, and orders to a run.
package owner

import (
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
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// PinKey requires every contract of the repository to be signed by the public key
// in a file, and returns its fingerprint. An empty name takes the pin away.
func PinKey(p *project.Project, name string) (string, error) {
	if err := p.RequireOwner(); err != nil {
		return "", err
	}
	if name == "" {
		return "", p.Approvals.Pin(nil)
	}
	key, err := approval.ReadKey(name)
	if err != nil {
		return "", project.Usagef("%w", err)
	}
	return ssh.FingerprintSHA256(key), errors.Join(p.Approvals.Pin(key), p.Approvals.RememberKey(name))
}

// Exempt lets one future commit break a rule in one file.
func Exempt(p *project.Project, e sense.Exemption) error {
	if err := p.RequireOwner(); err != nil {
		return err
	}
	rules := append([]string{world.RuleBoundary}, fidelity.Rules...)
	switch e.Path, e.Reason = path.Clean(filepath.ToSlash(e.Path)), text.Line(e.Reason); {
	case !filepath.IsLocal(e.Path) || e.Path == ".":
		return project.Usagef("%s is no file of the repository; write its path from the root", e.Path)
	case claims.InContract(e.Path):
		return project.Usagef("no agent may change the contract; edit it yourself, and run `recurve approve`")
	case e.Rule != "" && !slices.Contains(rules, e.Rule):
		return project.Usagef("%q is no rule; the rules are %s", e.Rule, strings.Join(rules, ", "))
	}
	return p.Approvals.ChangeExemptions(func(all []sense.Exemption) []sense.Exemption { return lo.Union(all, []sense.Exemption{e}) })
}

// RevokeAll takes back every exemption that no commit has used.
func RevokeAll(p *project.Project) error {
	if err := p.RequireOwner(); err != nil {
		return err
	}
	return p.Approvals.ChangeExemptions(func([]sense.Exemption) []sense.Exemption { return nil })
}
