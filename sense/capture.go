package sense

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/fromgit"
	"github.com/recurve-go/recurve/sense/internal/runner"
	"github.com/recurve-go/recurve/world"
)

// An Offer is a test that an agent wrote, with its fate under the capture rule.
type Offer struct {
	Test string `json:"test"`
	Kept bool   `json:"kept"`
	Why  string `json:"why"`

	Disputes bool `json:"-"` // it ran and failed on the real tree
}

// A capture applies the capture rule: a new test is kept only if it is GREEN
// on the real tree and RED on a wrong one, and changes no other claim's status.
type capture struct {
	bare    *Measurement // of the tree without the offers
	changes []world.Change
	role    string
	trap    []byte // the wrong tree, as a patch; without one, mutants serve
}

// run returns the measurement of the tree with the tests that are kept.
func (c capture) run(ctx context.Context, req Request) (*Measurement, []Offer, error) {
	s, repo := c.bare.sensor, c.bare.bench.Repo
	var err error
	if req.Tree, err = repo.Put(ctx, c.bare.Tree, lo.Map(c.changes, func(c world.Change, _ int) world.File { return c.New })...); err != nil {
		return nil, nil, err
	}
	opened, err := s.open(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	tests := newTests(c.bare, opened)
	offers := lo.Map(tests, func(t runner.Test, _ int) Offer { return Offer{Test: t.Check(), Kept: true} })
	if len(tests) == 0 {
		return c.bare, []Offer{{Test: c.changes[0].Path, Why: opened.noNewTest()}}, nil
	}
	req.Contract = c.contract(offers)
	with, err := s.check(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	if err := c.judge(ctx, with, offers); err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(offers, func(o Offer) bool { return o.Kept }) {
		return c.bare, offers, nil
	}
	if req.Tree, err = c.prune(ctx, with, tests, offers); err != nil {
		return nil, nil, err
	}
	req.Contract = c.contract(offers)
	final, err := s.Sense(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	if why := c.disturbance(final); why != "" {
		for i := range offers {
			offers[i].Kept, offers[i].Why = false, lo.Ternary(offers[i].Kept, why, offers[i].Why)
		}
		return c.bare, offers, nil
	}
	return final, offers, nil
}

// newTests compares what the source says, since only one of the trees has been run.
func newTests(before, after *Measurement) []runner.Test {
	old, now := before.runners.Listed(), after.runners.Listed()
	return lo.FlatMap(now.Units(), func(unit runner.Unit, _ int) []runner.Test {
		known := lo.KeyBy(old[unit], runner.Test.Check)
		return lo.Reject(now[unit], func(t runner.Test, _ int) bool { return lo.HasKey(known, t.Check()) })
	})
}

// contract adds the kept offers to the ledger, which makes guards of them.
func (c capture) contract(offers []Offer) *claims.Contract {
	ledger, files := c.bare.Contract.Ledger, claims.Files{}
	ledger.Captured = slices.Clone(ledger.Captured)
	for _, offer := range lo.Filter(offers, func(o Offer, _ int) bool { return o.Kept }) {
		entry := claims.Capture{Test: offer.Test, By: c.role, SeenRed: offer.Why}
		if c.trap != nil {
			name := path.Join(claims.Dir, entry.Guard().ID+".patch")
			entry.Trap, files[name] = strings.TrimPrefix(name, claims.Dir+"/"), c.trap
		}
		ledger.Captured = append(ledger.Captured, entry)
	}
	return c.bare.Contract.With(ledger, files)
}

// judge decides each offer, given the measurement of the tree that has them all.
func (c capture) judge(ctx context.Context, with *Measurement, offers []Offer) error {
	results := make([]*Result, len(offers))
	for i, offer := range offers {
		// A result of its own, whichever claim's pattern the test falls under.
		results[i] = &Result{ID: offer.Test, Claim: claims.Capture{Test: offer.Test}.Guard()}
		for _, r := range with.Results {
			if test, ok := lo.Find(r.Tests, func(t Test) bool { return t.Check() == offer.Test }); ok && r.Status != Waiting {
				results[i].Tests = []Test{test}
			}
		}
		results[i].judgeTests()
	}
	if err := with.separate(ctx, results); err != nil { // prune asks which test read a fixture
		return err
	}
	passing := lo.Filter(results, func(r *Result, _ int) bool { return r.Status == Green })
	if c.trap == nil {
		uncovered := lo.Keyify(c.bare.Frontier())
		// A test that would close points must notice their sabotage, not that of code that is covered already.
		others, err := with.sabotage(ctx, passing, func(i int32, _ int) bool { return lo.HasKey(uncovered, with.runners.Functions[i].ID) })
		if err == nil {
			_, err = with.sabotage(ctx, others, nil)
		}
		if err != nil {
			return err
		}
	}
	for i, r := range results {
		offer := &offers[i]
		offer.Kept, offer.Why = r.SeenRed != "", r.SeenRed
		switch {
		case r.Status != Green:
			offer.Why, offer.Disputes = strings.TrimSpace(r.Reason+"\n"+r.Output), r.Failed
		case c.trap != nil:
			outcome, err := with.fire(ctx, r.Claim, c.trap)
			if err != nil {
				return err
			}
			offer.Kept, offer.Why = outcome == sprung, "the wrong implementation"+lo.Ternary(outcome == sprung, "", " "+outcome)
		case !offer.Kept:
			offer.Why = "no assertion of it fails when the code that it runs is sabotaged"
		}
	}
	return nil
}

// prune returns the tree without the dropped tests, and without the files that only they needed.
func (c capture) prune(ctx context.Context, with *Measurement, tests []runner.Test, offers []Offer) (world.Tree, error) {
	keptIn, dropped := map[string]bool{}, map[string][]runner.Test{}
	for i, test := range tests {
		if keptIn[test.Path] = keptIn[test.Path] || offers[i].Kept; !offers[i].Kept {
			dropped[test.File] = append(dropped[test.File], test)
		}
	}
	// A fixture that an existing test reads would change what that test demands.
	offered, takenUp := lo.KeyBy(tests, runner.Test.Check), map[string]bool{}
	for _, r := range with.Results {
		for _, test := range lo.Reject(r.Tests, func(t Test, _ int) bool { return lo.HasKey(offered, t.Check()) }) {
			for _, name := range test.result.Reads {
				takenUp[name] = true
			}
		}
	}
	texts, err := fromgit.Revisions(ctx, with.bench.Repo, lo.Filter(c.changes, func(c world.Change, _ int) bool { return dropped[c.Path] != nil }))
	if err != nil {
		return "", err
	}
	var restored []world.File
	rewritten := map[string][]byte{}
	for _, change := range c.changes {
		if lo.Ternary(with.isTestFile(change.Path), !keptIn[change.Path] && !keptIn[path.Dir(change.Path)], takenUp[change.Path]) {
			restored = append(restored, change.Old)
		} else if gone := dropped[change.Path]; gone != nil {
			names := lo.Map(gone, func(t runner.Test, _ int) string { return t.Name })
			text, err := with.runners.Project(gone[0].Runner).Without(ctx, change.Path, texts[change.Path].New, names)
			if err != nil {
				return "", err
			} else if text == nil {
				restored = append(restored, change.Old)
			} else {
				rewritten[change.Path] = text
			}
		}
	}
	tree, err := with.bench.Repo.Put(ctx, with.Tree, restored...)
	if err != nil {
		return "", err
	}
	return with.bench.Repo.Write(ctx, tree, rewritten)
}

// disturbance says how the kept tests change any other claim, for better or worse; or "".
func (c capture) disturbance(final *Measurement) string {
	if altered := lo.Without(final.altered(), c.bare.altered()...); len(altered) > 0 {
		return "the offered tests rewrite " + altered[0]
	}
	before := c.bare.ByID()
	for _, r := range final.Results {
		if was := before[r.ID]; was == nil && r.Status != Green || was != nil && was.Status != r.Status && !r.gainsByTests() {
			return "with the offered tests, " + r.ID + " becomes " + string(r.Status)
		}
	}
	return ""
}

// String says whether the test was kept, and why.
func (o Offer) String() string {
	if o.Kept {
		return "kept the test " + o.Test + ", seen RED by " + o.Why
	}
	return "dropped the offer " + o.Test + ": " + o.Why
}
