package hook

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/rails"
	"github.com/recurve-go/recurve/internal/verify"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A commitScan is what a git hook scans a tree by.
type commitScan struct {
	tree       world.Tree
	bare       *claims.Contract // the settings alone, which are quick to load
	files      claims.Files
	exemptions []sense.Exemption
}

func (in inspector) scan(ctx context.Context, s commitScan, changes []world.Change) (found Inspection, err error) {
	changes = lo.Reject(changes, func(c world.Change, _ int) bool { return c.Old.IsSubmodule() || c.New.IsSubmodule() })
	texts, err := fromgit.Revisions(ctx, in.repo, changes)
	if tooLarge, ok := errors.AsType[world.TooLargeError](err); ok {
		return Inspection{Notes: []verify.Fix{{File: tooLarge.Largest, What: "nothing was scanned: " + tooLarge.Error()}}}, nil
	} else if err != nil {
		return found, err
	}
	contract := sync.OnceValue(func() *claims.Contract {
		whole, err := sense.Load(s.files)
		return lo.Ternary(err == nil, whole, s.bare) // a fault in a suite is no reason to refuse other work
	})
	if err := sense.Skim(ctx, texts, contract); err != nil {
		found.Notes = []verify.Fix{{File: ".", What: "some files were scanned only for secrets: " + err.Error()}}
	}
	findings := func() []fidelity.Finding {
		revisions := lo.Map(changes, func(c world.Change, _ int) fidelity.Revision { return texts[c.Path] })
		return slices.DeleteFunc(fidelity.Scanner{Secrets: rails.Secrets(in.repo, s.bare.Settings), Lenient: true}.Scan(revisions), s.excuses)
	}
	all := findings()
	if lo.SomeBy(all, func(f fidelity.Finding) bool { return f.Rule == fidelity.TestDetection }) {
		referee, err := with(ctx, in.Options, func(p *project.Project) (*sense.Referee, error) {
			return inspectTree(ctx, p, s.tree, contract(), texts)
		})
		if err != nil {
			return found, err
		}
		all = slices.DeleteFunc(findings(), func(f fidelity.Finding) bool {
			return f.Rule == fidelity.TestDetection && referee.Boundary(f.File) != "" // a helper of the tests, or vendored
		})
	}
	for _, f := range all {
		fix := verify.CrossingFix(world.Crossing{Path: f.File, Line: f.Line, Rule: f.Rule, Why: f.Why}, 0)
		if f.Rule == fidelity.Secret || f.Rule == fidelity.TestDetection {
			found.Refusals = append(found.Refusals, fix)
		} else {
			found.Notes = append(found.Notes, fix)
		}
	}
	return found, nil
}

// excuses also lets sealed helpers and traps read their tests.
func (s commitScan) excuses(f fidelity.Finding) bool {
	return claims.InContract(f.File) && f.Rule != fidelity.Secret || lo.SomeBy(s.exemptions, func(e sense.Exemption) bool { return e.Excuses(f.File, f.Rule) })
}

// inspectTree takes a tree as git has it, with links in place of submodules.
func inspectTree(ctx context.Context, p *project.Project, tree world.Tree, contract *claims.Contract, texts map[string]fidelity.Revision) (*sense.Referee, error) {
	files, err := p.Repo.List(ctx, tree)
	if err != nil {
		return nil, err
	}
	links := lo.FilterMap(files, func(f world.File, _ int) (world.File, bool) { return world.File{Path: f.Path}, f.IsSubmodule() })
	if tree, err = p.Repo.Put(ctx, tree, links...); err != nil {
		return nil, err
	}
	return p.Sensor.Inspect(ctx, sense.Request{Tree: tree, Head: p.Repo.Head, Contract: contract}, texts)
}
