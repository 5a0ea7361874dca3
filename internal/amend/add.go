package amend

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
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/sense"
)

// Add appends a claim to a suite, which it makes if need be. With no name, that
// is the only suite, or else [project.FirstSuite]. A probe is named from the suite's
// folder or from dir, and is copied into the suite if it lies outside the contract.
func Add(ctx context.Context, p *project.Project, suite string, claim claims.Claim, dir string) (Addition, error) {
	return extend(ctx, p, func(contract *claims.Contract) (e extension, err error) {
		suite = lo.CoalesceOrEmpty(suite, usualSuite(contract))
		e = extension{claim: claim, isNew: true}
		e.claim.File = claims.SuiteFile(suite)
		e.claim.Dir = lo.FindOrElse(contract.Claims, claim, func(c claims.Claim) bool { return c.File == e.claim.File }).Dir
		if err = CheckSuite(suite); err == nil && claim.Probe != "" && !lo.HasKey(contract.Files, e.claim.Path(claim.Probe)) {
			err = adoptProbe(p, &e, contract, dir)
		}
		return e, err
	})
}

func usualSuite(contract *claims.Contract) string {
	suites := lo.UniqMap(contract.Claims, func(c claims.Claim, _ int) string { return path.Base(path.Dir(c.File)) })
	if suites = lo.Without(suites, ConjectureSuite); len(suites) == 1 {
		return suites[0]
	}
	return project.FirstSuite
}

// CheckSuite refuses a name that is not that of one folder.
func CheckSuite(name string) error {
	if strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") {
		return project.Usagef("%q cannot name a suite; write the name of one folder under %s", name, claims.SuitesDir)
	}
	return nil
}

func adoptProbe(p *project.Project, e *extension, contract *claims.Contract, dir string) error {
	given := e.claim.Probe
	name, err := filepath.Abs(lo.Ternary(filepath.IsAbs(given), given, filepath.Join(dir, given)))
	if err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	script, readErr := os.ReadFile(name)
	if errors.Join(err, readErr) != nil {
		return project.Usagef("cannot read the probe %s; write it first, and name it from here or from %s", given, e.claim.Folder())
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

// NextStep says what the owner should do about a new claim with these results.
func NextStep(results []*sense.Result) string {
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
