package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/sense/internal/runner"
)

// Discover runs every test file that a claim reaches, whole: only the runner knows which tests a file has.
// The claims of one home share a process. Those with the network, and those of inner homes, have the first pick of the files.
func (p *project) Discover(ctx context.Context, wanted []claims.Claim, rigour runner.Rigour, slot string) error {
	p.discovered = true
	groups := lo.PartitionBy(wanted, func(c claims.Claim) string { return fmt.Sprint(p.Home(c.Tests.Dir), c.Network) })
	precedence := func(group []claims.Claim) string {
		return fmt.Sprintf("%t %9d", group[0].Network, len(p.Home(group[0].Tests.Dir)))
	}
	slices.SortStableFunc(groups, func(a, b []claims.Claim) int { return cmp.Compare(precedence(b), precedence(a)) })
	for _, group := range groups {
		r := request{Invocation: Invocation{Home: p.Home(group[0].Tests.Dir)}, network: group[0].Network, limit: p.limits(wanted)}
		asked := slices.Sorted(slices.Values(lo.UniqMap(group, func(c claims.Claim, _ int) string { return c.Tests.Dir })))
		if slices.Contains(asked, r.Home) {
			if err := p.discover(ctx, r, wanted, rigour, slot); err != nil {
				return err
			}
			// The runner's configuration may pass over a file that a claim names.
			asked = lo.Reject(lo.Without(asked, r.Home), func(dir string, _ int) bool {
				return lo.SomeBy(lo.Keys(p.units), func(file string) bool { return paths.Within(file, dir) })
			})
		}
		r.Paths = lo.Filter(asked, func(name string, _ int) bool {
			inner := slices.ContainsFunc(asked, func(dir string) bool { return dir != name && paths.Within(name, dir) })
			return !inner && p.units[name] == nil && (p.bench.Files.Find(name).Exists() || len(p.bench.Files.Under(name)) > 0)
		})
		if len(r.Paths) > 0 {
			if err := p.discover(ctx, r, wanted, rigour, slot); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *project) discover(ctx context.Context, r request, wanted []claims.Claim, rigour runner.Rigour, slot string) error {
	r.Skip = lo.Map(lo.Intersect(lo.Keys(p.units), p.reached(r.Invocation)), func(file string, _ int) Pick { return Pick{File: file} })
	slices.SortFunc(r.Skip, func(a, b Pick) int { return cmp.Compare(a.File, b.File) })
	limits := lo.FilterMap(wanted, func(c claims.Claim, _ int) (string, bool) { return fmt.Sprint(c.Test, c.Limit()), c.Timeout > 0 })
	for _, file := range lo.Ternary(len(limits) > 0, p.reached(r.Invocation), nil) {
		r.hurried = append(r.hurried, lo.Map(p.listed(file), func(t runner.Test, _ int) Pick { return Pick{file, t.Name} })...)
	}
	s, reused, err := p.obtain(ctx, r, fmt.Sprint(limits), rigour, slot)
	if err != nil {
		return err
	}
	for file, u := range s.Units {
		if p.units[file] == nil {
			u.session, u.reused, p.units[file] = s, reused, u
			*lo.Ternary(reused, &p.work.Reused, &p.work.Ran) += len(u.Tests)
		}
	}
	return nil
}

// limits gives a test the longest limit of the claims that name it or, with none, of the patterns that reach it.
func (p *project) limits(wanted []claims.Claim) func(Pick) time.Duration {
	longest := func(all []claims.Claim) time.Duration {
		return lo.Max(lo.Map(all, func(c claims.Claim, _ int) time.Duration { return c.Limit() }))
	}
	const toStart = 30 * time.Second
	outside := longest(wanted) + toStart
	return func(at Pick) time.Duration {
		if at.Name == "" {
			return outside
		}
		reaching := lo.Filter(wanted, func(c claims.Claim, _ int) bool { return p.test(at.File, at.Name).In(c.Tests) })
		naming := lo.Filter(reaching, func(c claims.Claim, _ int) bool { return c.Tests.Single() })
		return lo.CoalesceOrEmpty(longest(naming), longest(reaching), outside)
	}
}

func (p *project) test(file, name string) runner.Test {
	return runner.Test{Unit: runner.Unit{Runner: p.name, Path: file}, Name: name, File: file, Spelling: p.spelling}
}

func (p *project) Listed() map[string][]runner.Test {
	return lo.SliceToMap(p.files(runner.TestFile), func(file string) (string, []runner.Test) { return file, p.listed(file) })
}

func (p *project) listed(file string) []runner.Test {
	return lo.Map(lo.UniqBy(lo.FromPtr(p.sources[file]).Tests, func(t Test) string { return t.Name }), func(t Test, _ int) runner.Test {
		test := p.test(file, t.Name)
		test.Line, test.Body = t.Line, t.Body
		return test
	})
}

func (p *project) Roll() map[string][]runner.Test {
	if !p.discovered {
		return lo.OmitBy(p.Listed(), func(_ string, tests []runner.Test) bool { return len(tests) == 0 })
	}
	roll := map[string][]runner.Test{}
	for file, u := range p.units {
		listed := lo.KeyBy(p.listed(file), func(t runner.Test) string { return t.Name })
		tests := lo.Map(lo.Without(u.Order, runner.Builds), func(name string, _ int) runner.Test {
			test, ok := listed[name]
			if !ok { // it is inherited or generated, so any edit to its file may change it
				test = p.test(file, name)
				test.Line, test.Body = max(u.Tests[name].Line, 1), p.bench.Files.Find(file).ID
			}
			test.Presumed, test.Inline = u.Tests[name].Presumed, u.Tests[name].Inline
			return test
		})
		// The runner's order may be random.
		slices.SortFunc(tests, func(a, b runner.Test) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Name, b.Name)) })
		if len(u.Tests) > 0 {
			roll[file] = tests
		}
	}
	return roll
}

// Measure only reports, since Discover has run the tests.
func (p *project) Measure(ctx context.Context, units map[string]runner.Selection, _ runner.Rigour) (map[string]runner.Report, error) {
	return p.Separate(ctx, slices.Collect(maps.Keys(units)))
}

// Separate has no pool to take apart.
func (p *project) Separate(_ context.Context, files []string) (map[string]runner.Report, error) {
	return lo.MapValues(lo.PickByKeys(p.units, files), func(u *unit, _ string) runner.Report {
		loading := u.Seen.with(u.session.Seen)
		return lo.MapValues(u.Tests, func(e *entry, _ string) runner.Result {
			all := e.Seen.with(loading)
			return runner.Result{Outcome: e.Outcome, Changed: u.session.Changed, Trace: all.Trace, Reads: all.Reads, PassesAlone: true, Ran: !u.reused}
		})
	}), nil
}
