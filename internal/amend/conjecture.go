package amend

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/explore"
	"github.com/recurve-go/recurve/internal/frontier/golang"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/world"
)

// A Sketch describes a conjecture to scaffold.
type Sketch struct {
	ID     string
	Says   string // empty to give a claim that exists one more falsifier
	Suite  string // empty for ConjectureSuite
	Target string // a Go fuzz target or rapid test, as in "./limiter FuzzAllow"; empty for a script
}

// ConjectureSuite names the suite of new conjectures.
const ConjectureSuite = "conjectures"

// Conjecture writes the outline of a falsifier and, with a sentence, a new claim for it. It overwrites nothing.
func Conjecture(ctx context.Context, p *project.Project, s Sketch) (Addition, error) {
	return extend(ctx, p, func(contract *claims.Contract) (e extension, err error) {
		var exists bool
		switch e.claim, exists = lo.Find(contract.Claims, func(c claims.Claim) bool { return c.ID == s.ID }); {
		case s.Says != "" && exists:
			return e, project.Usagef("the claim %s exists; leave out the sentence to give it a falsifier", s.ID)
		case s.Says != "":
			suite := lo.CoalesceOrEmpty(s.Suite, ConjectureSuite)
			e.claim, e.files = explore.NewConjecture(suite, s.ID, s.Says)
			e.isNew, err = true, CheckSuite(suite)
		case !exists:
			return e, project.Usagef("no claim has the id %q; to make it, add the sentence that it claims", s.ID)
		}
		if err != nil {
			return e, err
		}
		falsifier, err := sketchFalsifier(ctx, p, e.claim, s.Target)
		e.files = lo.Assign(e.files, falsifier)
		return e, err
	})
}

func sketchFalsifier(ctx context.Context, p *project.Project, c claims.Claim, target string) (claims.Files, error) {
	if target == "" {
		name := "search"
		for n := 2; p.Exists(path.Join(c.BatteryDir(), name)); n++ {
			name = fmt.Sprint("search-", n)
		}
		return explore.NewScript(c, name), nil
	}
	files, err := explore.NewTest(c, target, func(dir, name string) (string, bool, error) { return findTest(ctx, p, dir, name) })
	if err != nil {
		return nil, project.Usagef("%w", err)
	}
	return files, nil
}

// findTest returns the name of the package in dir, and whether it has the test.
func findTest(ctx context.Context, p *project.Project, dir, name string) (pkg string, found bool, err error) {
	all, err := p.Repo.List(ctx, p.Tree)
	if err != nil {
		return "", false, err
	}
	files := lo.Filter(all.Under(dir), func(f world.File, _ int) bool { return path.Dir(f.Path) == dir && path.Ext(f.Path) == ".go" })
	sources, err := p.Repo.Read(ctx, files...)
	if err != nil {
		return "", false, err
	}
	for _, f := range files {
		file := golang.Parse(f.Path, f.ID, sources[f.Path])
		if pkg == "" || pkg == "main" { // a generator may lie beside the package
			pkg = lo.CoalesceOrEmpty(strings.TrimSuffix(file.Package, "_test"), pkg)
		}
		found = found || slices.ContainsFunc(file.Decls, func(d golang.Decl) bool { return d.Test && d.Name() == name })
	}
	if pkg == "" {
		return "", false, fmt.Errorf("%s holds no Go package; name its folder from the repository's root", dir)
	}
	return pkg, found, nil
}
