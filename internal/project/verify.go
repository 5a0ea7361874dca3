package project

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/controller"
	"github.com/recurve-go/recurve/frontier"
	"github.com/recurve-go/recurve/sense"
	"github.com/recurve-go/recurve/world"
)

// A Verification says whether the work tree is done and, if not, what to fix.
type Verification struct {
	Done      bool               `json:"done"`
	Base      world.Commit       `json:"base,omitempty"`
	Crossings []world.Crossing   `json:"crossings"`
	Vector    *controller.Vector `json:"vector,omitempty"` // absent if a crossing kept the tree from being measured
	Unmet     []*sense.Result    `json:"unmet"`
	Frontier  []frontier.Point   `json:"frontier"`
	Offers    []sense.Offer      `json:"offers,omitempty"`
	Claims    int                `json:"claims"`
	Sandbox   string             `json:"sandbox"`
}

// VerifyOptions say what to judge the work tree against. The zero value is HEAD, if that has the same contract.
type VerifyOptions struct {
	Base   string   // the base is where HEAD left this revision, and gives the contract
	Signer string   // the file of a public key that must have signed the contract
	Exempt []string // files that the owner lets break the rules
}

// Verify judges the work tree as the loop judges a candidate.
func (p *Project) Verify(ctx context.Context, o VerifyOptions) (Verification, error) {
	base, contract, err := p.verifyAgainst(ctx, o.Base)
	if err == nil {
		err = errors.Join(Admit(contract), p.requireSigned(contract.Files, o.Signer))
	}
	if err != nil {
		return Verification{}, err
	}
	v := Verification{Base: base, Crossings: []world.Crossing{}, Unmet: []*sense.Result{}, Frontier: []frontier.Point{}, Sandbox: p.Sandbox()}
	var m *sense.Measurement
	rules := sense.Rules{Role: "builder", Exemptions: lo.Map(o.Exempt, func(name string, _ int) sense.Exemption { return sense.Exemption{Path: path.Clean(name)} })}
	if base != "" {
		m, err = p.judge(ctx, &v, contract, rules, o.Base != "")
	} else {
		err = p.compareChecks(ctx, &v, contract, rules)
	}
	if err != nil || len(v.Crossings) > 0 {
		return v, err
	}
	if m == nil {
		if m, err = p.Sense(ctx, contract, sense.Final); err != nil {
			return v, err
		}
	} else {
		p.record(m)
	}
	v.Done, v.Vector, v.Unmet, v.Claims = m.Vector.Zero(), &m.Vector, m.Unmet(), len(m.Results)
	v.Frontier, err = m.Points(ctx, false)
	return v, err
}

func (p *Project) verifyAgainst(ctx context.Context, rev string) (world.Commit, *claims.Contract, error) {
	if rev != "" {
		other, err := p.Repo.Resolve(ctx, rev)
		if err != nil {
			return "", nil, UsageError{err}
		}
		base, err := p.Repo.MergeBase(ctx, other)
		if err != nil {
			return "", nil, err
		}
		contract, err := p.contractAt(ctx, base)
		if errors.Is(err, claims.ErrNoContract) {
			err = Usagef("the base %s has no contract; name a commit that has one", base.Short())
		}
		return base, contract, err
	}
	contract, err := p.Contract(ctx)
	if err != nil {
		return "", nil, err
	}
	approved, err := p.approved(contract)
	if err != nil {
		return "", nil, err
	}
	committed, err := p.contractAt(ctx, p.Repo.Head)
	if err != nil {
		return "", contract, ctx.Err()
	}
	if committed.Files.Digest() == contract.Files.Digest() {
		return p.Repo.Head, committed, nil
	}
	if change, weaker := lo.Find(claims.Diff(committed, contract), func(c claims.Change) bool { return c.Weakens }); weaker && !approved {
		return "", nil, fmt.Errorf("the contract is weaker than HEAD's (%s); review it with `recurve approve`", change.What)
	}
	return "", contract, nil
}

func (p *Project) contractAt(ctx context.Context, commit world.Commit) (*claims.Contract, error) {
	tree, err := p.Repo.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return sense.LoadContract(ctx, p.Repo, tree)
}

// compareChecks serves a contract that HEAD lacks. Its new tests are its own, but until it is approved, committed checks must be as they were.
func (p *Project) compareChecks(ctx context.Context, v *Verification, contract *claims.Contract, rules sense.Rules) error {
	if approved, err := p.approved(contract); err != nil || approved {
		return err
	}
	head, err := p.Repo.TreeOf(ctx, p.Repo.Head)
	if err != nil {
		return err
	}
	committed, err := p.Repo.List(ctx, head)
	if err != nil {
		return err
	}
	review, err := p.sensor.Review(ctx, sense.Request{Tree: head, Head: p.Repo.Head, Contract: contract}, p.tree, rules)
	for _, c := range review.Crossings {
		if !claims.InContract(c.Path) && committed.Find(c.Path).Exists() {
			v.Base, v.Crossings = p.Repo.Head, append(v.Crossings, c)
		}
	}
	return err
}

// judge returns no measurement if the work tree is the base, or crosses the boundary.
func (p *Project) judge(ctx context.Context, v *Verification, contract *claims.Contract, rules sense.Rules, named bool) (*sense.Measurement, error) {
	baseTree, err := p.Repo.TreeOf(ctx, v.Base)
	if err != nil {
		return nil, err
	}
	changes, err := p.Repo.Diff(ctx, baseTree, p.tree)
	if err != nil {
		return nil, err
	}
	// What recurve records is believed only as the base has it.
	recorded := lo.FilterMap(changes, func(c world.Change, _ int) (world.File, bool) { return c.Old, claims.IsRecorded(c.Path) })
	if len(recorded) == len(changes) && named {
		return nil, fmt.Errorf("nothing differs from the base %s, so there is no work to verify; name the branch that the work started from, or leave out --base", v.Base.Short())
	} else if len(recorded) == len(changes) {
		return nil, nil
	}
	tree, err := p.Repo.Put(ctx, p.tree, recorded...)
	if err != nil {
		return nil, err
	}
	// A run sees a waiting claim fail on its way. Here only the base can show that.
	eager := *contract
	eager.Claims = lo.Map(contract.Claims, func(c claims.Claim, _ int) claims.Claim { c.Needs = nil; return c })
	green, err := p.sensor.Start(ctx, baseTree, v.Base, &eager, sense.Incremental)
	if err != nil {
		return nil, err
	}
	green.Contract = contract.With(green.Contract.Ledger, nil)
	rules.Scope = sense.Scope(green.Unmet())
	j, err := p.sensor.Judge(ctx, sense.Candidate{Tree: tree, Green: green, Head: v.Base, Rigour: sense.Fresh, Rules: rules})
	v.Crossings, v.Offers = append(v.Crossings, j.Crossings...), j.Offers
	if err != nil || j.Measurement == nil || j.Candidate == tree {
		return j.Measurement, err
	}
	// A run would drop some new tests. Here they stay, so they must pass too.
	whole, err := p.sensor.Sense(ctx, sense.Request{Tree: tree, Head: v.Base, Contract: green.Contract, Green: green, Rigour: sense.Final})
	if err != nil {
		return nil, err
	}
	return slices.MaxFunc([]*sense.Measurement{j.Measurement, whole}, func(a, b *sense.Measurement) int { return len(a.Unmet()) - len(b.Unmet()) }), nil
}
