package sense

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/lab"
	"github.com/recurve-go/recurve/internal/paths"
	"github.com/recurve-go/recurve/world"
)

// A Judgement is what became of a candidate.
type Judgement struct {
	Measurement *Measurement     // nil if the candidate is refused
	Crossings   []world.Crossing // why it is refused
	Offers      []Offer
	Candidate   world.Tree  // what was measured, without the dropped offers and with the ledger as it was
	Exempted    []Exemption // those that the candidate needs
	Echoes      []string    // literals of the unmet claims' tests that its code repeats
	Flaky       []string    // claims that are as flaky on the last green, and so are not held against it
}

// A Candidate is a tree that an agent left.
type Candidate struct {
	Tree   world.Tree
	Rules  Rules
	Green  *Measurement // what it is judged against: the base, or the last tree that was certified
	Head   world.Commit // the commit of Green
	Rigour Rigour
}

func (c Candidate) request() Request {
	return Request{Head: c.Head, Contract: c.Green.Contract, Green: c.Green, Rigour: c.Rigour}
}

// Start measures a tree that others will be judged against.
func (s *Sensor) Start(ctx context.Context, tree world.Tree, head world.Commit, contract *claims.Contract, rigour Rigour) (*Measurement, error) {
	m, err := s.Sense(ctx, Request{Tree: tree, Head: head, Contract: contract, Rigour: rigour, Baseline: true})
	if err == nil {
		m.Contract = m.Contract.With(m.Ledger(), nil)
	}
	return m, err
}

// Judge holds a candidate to the boundary, measures it without the tests that
// it offers, and then applies the capture rule to those.
func (s *Sensor) Judge(ctx context.Context, c Candidate) (_ Judgement, err error) {
	if c.Tree, err = c.Green.swept(ctx, c.Tree); err != nil {
		return Judgement{}, err
	}
	review, err := c.Green.Review(ctx, c.Tree, c.Rules)
	if err != nil || len(review.Crossings) > 0 {
		return Judgement{Crossings: review.Crossings}, err
	}
	req := c.request()
	req.freed = lo.Map(review.Exempted, func(e Exemption, _ int) string { return e.Path })
	if req.Tree, err = withoutOffers(ctx, s.lab.Repo, c.Tree, review); err != nil {
		return Judgement{}, err
	}
	m, err := s.Sense(ctx, req)
	if failure, ok := errors.AsType[*lab.SetupError](err); ok {
		return Judgement{Crossings: []world.Crossing{{Path: ".", Rule: world.RuleBoundary, Why: failure.Error()}}}, nil
	}
	var offers []Offer
	if err == nil && len(review.Offers) > 0 {
		m, offers, err = capture{bare: m, changes: review.Offers, role: c.Rules.Role}.run(ctx, req)
	}
	if err != nil {
		return Judgement{}, err
	}
	j, err := s.settle(ctx, c, m, offers)
	j.Exempted, j.Echoes = review.Exempted, review.Echoes
	return j, err
}

// Challenge judges an adversary's candidate: its changes to the target are a
// wrong implementation, and its tests must tell that from the last green.
func (s *Sensor) Challenge(ctx context.Context, c Candidate) (_ Judgement, err error) {
	if c.Tree, err = c.Green.swept(ctx, c.Tree); err != nil {
		return Judgement{}, err
	}
	review, err := c.Green.Review(ctx, c.Tree, c.Rules)
	if err != nil || len(review.Crossings) > 0 || len(review.Offers) == 0 {
		return Judgement{Crossings: review.Crossings}, err
	}
	wrong, err := withoutOffers(ctx, s.lab.Repo, c.Tree, review)
	if err != nil {
		return Judgement{}, err
	}
	trap, err := s.lab.Repo.Patch(ctx, c.Green.Tree, wrong)
	if err != nil {
		return Judgement{}, err
	}
	m, offers, err := capture{c.Green, review.Offers, c.Rules.Role, append([]byte{}, trap...)}.run(ctx, c.request())
	if err != nil || m == c.Green {
		return Judgement{Offers: offers}, err
	}
	return s.settle(ctx, c, m, offers)
}

func withoutOffers(ctx context.Context, repo *world.Repo, tree world.Tree, review Review) (world.Tree, error) {
	return repo.Put(ctx, tree, lo.Map(review.Offers, func(c world.Change, _ int) world.File { return c.Old })...)
}

// settle gives a measured candidate the tree that would be committed. If
// nothing is left to do, it measures that tree again and trusts nothing.
func (s *Sensor) settle(ctx context.Context, c Candidate, m *Measurement, offers []Offer) (Judgement, error) {
	j := Judgement{Offers: offers, Candidate: m.Tree}
	if err := m.record(ctx); err != nil {
		return j, err
	}
	if m.Vector.Zero() {
		var err error
		if m, err = s.certify(ctx, c, m); err != nil {
			return j, err
		}
	}
	var err error
	if j.Crossings, err = m.tampering(ctx, c.Green); err != nil || len(j.Crossings) > 0 {
		return j, err
	}
	j.Measurement = m
	j.Flaky, err = s.flakyAtGreen(ctx, c, m)
	return j, err
}

// record writes the ledger, and any captured traps, into the measured tree.
func (m *Measurement) record(ctx context.Context) (err error) {
	m.Contract = m.Contract.With(m.Ledger(), nil)
	written := lo.OmitByKeys(m.Contract.Files, lo.Keys(m.Contract.Files.Owned()))
	fresh := lo.PickBy(written, func(name string, _ []byte) bool {
		return name == claims.LedgerFile || !m.bench.Files.Find(name).Exists()
	})
	m.Tree, err = m.bench.Repo.Write(ctx, m.Tree, fresh)
	return err
}

func (s *Sensor) certify(ctx context.Context, c Candidate, m *Measurement) (*Measurement, error) {
	req := c.request()
	req.Tree, req.Contract, req.Rigour, req.freed = m.Tree, m.Contract, Final, m.freed
	final, err := s.Sense(ctx, req)
	if err != nil {
		return nil, err
	}
	if final.Vector.Zero() {
		if err := final.withoutCaptured(ctx); err != nil {
			return nil, err
		}
	}
	if !final.Vector.Zero() {
		err = final.record(ctx)
	}
	return final, err
}

// withoutCaptured breaks each claim that passes only beside tests that agents
// added in this run. Such a test can lie in wait for a later cycle.
func (m *Measurement) withoutCaptured(ctx context.Context) error {
	origin, repo := m.origin, m.bench.Repo
	changes, err := repo.Diff(ctx, origin.Tree, m.Tree)
	if err != nil {
		return err
	}
	added := lo.Filter(changes, func(c world.Change, _ int) bool {
		open := slices.Contains(m.freed, c.Path) || paths.Match(m.Contract.Settings.Unprotect, c.Path)
		return (m.isTestFile(c.Path) || m.isFixture(c.Path)) && !open && !claims.InContract(c.Path)
	})
	if len(added) == 0 {
		return nil
	}
	tree, err := withoutOffers(ctx, repo, m.Tree, Review{Offers: added})
	if err != nil {
		return err
	}
	bare, err := m.sensor.check(ctx, Request{Tree: tree, Head: m.bench.Head, Contract: origin.Contract, slot: "bare"})
	if err != nil {
		return err
	}
	without, before := bare.ByID(), origin.ByID()
	for _, r := range m.Results {
		if other := without[r.ID]; r.Status == Green && before[r.ID] != nil && other != nil && other.Status != Green && !r.Claim.Optional && !r.gainsByTests() {
			r.set(Broken, "it passes only beside tests that were added in this run; without them, "+other.Reason)
			r.Output, r.Counts = other.Output, CountBroken
		}
	}
	m.waive()
	m.Vector = m.count()
	return nil
}

// flakyAtGreen finds the claims that are flaky in m and fail now and then on the last green too.
func (s *Sensor) flakyAtGreen(ctx context.Context, c Candidate, m *Measurement) ([]string, error) {
	const tries = 3
	suspects := lo.Filter(m.Results, func(r *Result, _ int) bool { return r.Flaky && r.Counts == CountRegressed })
	var flaky []string
	for range tries {
		if len(suspects) == 0 {
			break
		}
		req := c.request()
		req.Tree, req.Rigour = c.Green.Tree, Fresh
		again, err := s.check(ctx, req)
		if err != nil {
			return nil, err
		}
		then := again.ByID()
		suspects = slices.DeleteFunc(suspects, func(r *Result) bool {
			if then[r.ID].Status == Green {
				return false
			}
			flaky = append(flaky, r.ID)
			return true
		})
	}
	return flaky, nil
}

// Diff is the patch from this tree to another.
func (m *Measurement) Diff(ctx context.Context, to world.Tree) (string, error) {
	patch, err := m.bench.Repo.Patch(ctx, m.Tree, to)
	return string(patch), err
}
