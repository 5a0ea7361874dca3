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
// is the only suite, or else [project.FirstSuite]. A probe or a trap is named from the suite's
// folder or from dir, and is copied into the suite if it lies outside the contract.
func Add(ctx context.Context, p *project.Project, suite string, claim claims.Claim, dir string) (Addition, error) {
	return extend(ctx, p, func(contract *claims.Contract) (e extension, err error) {
		suite = lo.CoalesceOrEmpty(suite, usualSuite(contract))
		e = extension{claim: claim, isNew: true, files: claims.Files{}}
		e.claim.File = claims.SuiteFile(suite)
		e.claim.Dir = lo.FindOrElse(contract.Claims, claim, func(c claims.Claim) bool { return c.File == e.claim.File }).Dir
		if err = CheckSuite(suite); err == nil {
			e.claim.Probe, err = e.adopt(p, contract, dir, "probe", claim.Probe)
		}
		if err == nil && len(claim.Traps) > 0 {
			e.claim.Traps, err = lo.MapErr(claim.Traps, func(trap string, _ int) (string, error) { return e.adopt(p, contract, dir, "trap", trap) })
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

// adopt returns what the claim calls a probe or a trap, and adds it to the files if the contract lacks it.
func (e *extension) adopt(p *project.Project, contract *claims.Contract, dir, kind, given string) (string, error) {
	if given == "" || lo.HasKey(contract.Files, e.claim.Path(given)) {
		return given, nil
	}
	name, err := filepath.Abs(lo.Ternary(filepath.IsAbs(given), given, filepath.Join(dir, given)))
	if err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	content, readErr := os.ReadFile(name)
	if errors.Join(err, readErr) != nil {
		return "", project.Usagef("cannot read the %s %s; write it first, and name it from here or from %s", kind, given, e.claim.Folder())
	}
	if inside, _ := filepath.Rel(p.Repo.Root, name); contract.Has(inside) {
		return filepath.Rel(e.claim.Folder(), inside)
	}
	name = path.Join(kind+"s", filepath.Base(given))
	if lo.HasKey(e.files, e.claim.Path(name)) {
		return "", project.Usagef("two of the %ss are named %s; rename one", kind, filepath.Base(given))
	}
	if copied, ok := contract.Files[e.claim.Path(name)]; !ok || !bytes.Equal(copied, content) {
		e.files[e.claim.Path(name)] = content
	}
	return name, nil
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
	case some(func(r *sense.Result) bool { return r.Counts != "" && !r.Claim.ByOwner() }):
		return "`recurve approve`, then `recurve run` to have it met"
	}
	return "`recurve approve`"
}
