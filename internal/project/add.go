package project

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/sense"
)

// Add appends a claim to a suite, which it makes if need be. With no name, that
// is the only suite, or else [FirstSuite]. A probe is named from the suite's
// folder or from dir, and is copied into the suite if it lies outside the contract.
func (p *Project) Add(ctx context.Context, suite string, claim claims.Claim, dir string) (Addition, error) {
	return p.extend(ctx, func(contract *claims.Contract) (e extension, err error) {
		suite = lo.CoalesceOrEmpty(suite, usualSuite(contract))
		e = extension{claim: claim, isNew: true}
		e.claim.File = claims.SuiteFile(suite)
		e.claim.Dir = lo.FindOrElse(contract.Claims, claim, func(c claims.Claim) bool { return c.File == e.claim.File }).Dir
		if err = checkSuite(suite); err == nil && claim.Probe != "" && !lo.HasKey(contract.Files, e.claim.Path(claim.Probe)) {
			err = p.adoptProbe(&e, contract, dir)
		}
		return e, err
	})
}

func usualSuite(contract *claims.Contract) string {
	suites := lo.UniqMap(contract.Claims, func(c claims.Claim, _ int) string { return path.Base(path.Dir(c.File)) })
	if suites = lo.Without(suites, ConjectureSuite); len(suites) == 1 {
		return suites[0]
	}
	return FirstSuite
}

func checkSuite(name string) error {
	if strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") {
		return Usagef("%q cannot name a suite; write the name of one folder under %s", name, claims.SuitesDir)
	}
	return nil
}

func (p *Project) adoptProbe(e *extension, contract *claims.Contract, dir string) error {
	given := e.claim.Probe
	name, err := filepath.Abs(lo.Ternary(filepath.IsAbs(given), given, filepath.Join(dir, given)))
	if err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	script, readErr := os.ReadFile(name)
	if errors.Join(err, readErr) != nil {
		return Usagef("cannot read the probe %s; write it first, and name it from here or from %s", given, e.claim.Folder())
	}
	if inside, _ := filepath.Rel(p.Repo.Root, name); contract.Has(inside) {
		e.claim.Probe, err = filepath.Rel(e.claim.Folder(), inside)
		return err
	}
	e.claim.Probe = path.Join("probes", filepath.Base(given))
	if copied, ok := contract.Files[e.claim.Path(e.claim.Probe)]; !ok || !bytes.Equal(copied, script) {
		e.files = claims.Files{e.claim.Path(e.claim.Probe): script}
	}
	return nil
}

// Measure returns the results of one claim of the work tree's contract. A guard with a pattern has one for each test.
func (p *Project) Measure(ctx context.Context, id string) ([]*sense.Result, error) {
	contract, err := p.Contract(ctx)
	if err != nil {
		return nil, err
	}
	m, err := p.Sense(ctx, contract, sense.Incremental)
	if err != nil {
		return nil, err
	}
	return lo.Filter(m.Results, func(r *sense.Result, _ int) bool { return r.Claim.ID == id }), nil
}

// Next says what the owner should do about a new claim with these results.
func Next(results []*sense.Result) string {
	some := func(is func(*sense.Result) bool) bool { return lo.SomeBy(results, is) }
	switch {
	case len(results) == 0:
		return "other claims already name each of its tests, so you can remove it"
	case some(func(r *sense.Result) bool { return r.Faulty && r.Claim.Test != "" && len(r.Tests) == 0 }):
		return "write that test, or correct its name in the claim; then `recurve approve`"
	case some(func(r *sense.Result) bool { return r.Status == sense.Broken }):
		return "mend the claim or its check, see with `recurve matrix` that it can be measured, then `recurve approve`"
	case some(func(r *sense.Result) bool { return r.Status == sense.Manual }):
		return "`recurve approve` and, once you have looked, `recurve confirm`"
	case some(func(r *sense.Result) bool { return r.Counts != "" && !r.Claim.By().Owners }):
		return "`recurve approve`, then `recurve run` to have it met"
	}
	return "`recurve approve`"
}
