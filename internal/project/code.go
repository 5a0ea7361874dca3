package project

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/internal/text"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// SenseCode measures the work tree for questions about its code, which need no contract. It takes the claims named, or all.
func (p *Project) SenseCode(ctx context.Context, only ...string) (*sense.Measurement, error) {
	contract, err := p.ContractOrDefault(ctx)
	if err != nil {
		return nil, err
	}
	if unknown := lo.Without(only, contract.IDs()...); len(unknown) > 0 {
		return nil, Usagef("no claim has the id %q; the contract has %s", unknown[0], text.List(contract.IDs(), 10))
	}
	m, err := p.senseWith(ctx, sense.Request{Contract: contract, Only: only})
	if err == nil {
		err = m.Outage() // all code would seem to be uncovered
	}
	if err == nil && !lo.SomeBy(m.Advice(), func(a sense.Advice) bool { return a.Coverage != "" }) {
		return nil, errors.New("there is nothing to trace: this repository has no go.mod, and no claim names a test runner (" +
			strings.Join(sense.Runners().Words(), ", ") + ") or a coverage_report; add tests or such a claim, or check that git does not ignore them")
	}
	return m, err
}

// Withstands reports whether a drill found no gap. A BROKEN claim leaves mutants untried, which is no pass.
func Withstands(m *sense.Measurement, mutants []frontier.Mutant) bool {
	fates := lo.UniqMap(mutants, func(m frontier.Mutant, _ int) frontier.Fate { return m.Status })
	gaps := []frontier.Fate{frontier.Survived, frontier.Unreached, frontier.Unsure}
	return m.Vector.Broken == 0 && lo.None(fates, gaps) && !slices.Equal(fates, []frontier.Fate{frontier.Invalid})
}

// Pinned counts the points with a mutant that was killed, and all that have mutants.
func Pinned(mutants []frontier.Mutant) (pinned, of int) {
	point := func(m frontier.Mutant, _ int) string { return m.Point }
	killed := lo.Filter(mutants, func(m frontier.Mutant, _ int) bool { return m.Status == frontier.Killed })
	return len(lo.UniqMap(killed, point)), len(lo.UniqMap(mutants, point))
}

// Packages reads package patterns as the go command does, from the folder dir.
func (p *Project) Packages(ctx context.Context, dir string, patterns []string) ([]claims.Selector, error) {
	files, err := p.Repo.List(ctx, p.Tree)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	var selectors []claims.Selector
	for _, pattern := range patterns {
		folder, below := strings.CutSuffix(pattern, "/...")
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		rel, _ := filepath.Rel(p.Repo.Root, folder)
		s := claims.Selector{Dir: filepath.ToSlash(rel), Below: below}
		if !slices.ContainsFunc(files, func(f world.File) bool { return s.InPackage(path.Dir(f.Path)) || s.Dir == f.Path }) {
			return nil, Usagef("%s holds no files of this repository; name a file or a folder, as in ./limiter or ./...", pattern)
		}
		selectors = append(selectors, s)
	}
	return selectors, nil
}
